package greenrot.worker.guard;

import greenrot.worker.probe.World;
import greenrot.worker.weave.Emit;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.FileSystems;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Weaves the guard into the JDK itself, to cover every route to a file, socket or process, even
 * reflection and libraries. It also redirects the JDK's clocks to {@link World}.
 */
final class JdkWeaver implements ClassFileTransformer, Opcodes {
  private static final String NETWORK = "use the network";
  private static final String SECURE_STREAM = "sun/nio/fs/UnixSecureDirectoryStream";
  private static final List<String> CLOCKS =
      Arrays.asList(
          "java/util/Date",
          "java/util/GregorianCalendar",
          "java/text/SimpleDateFormat",
          "java/time/Clock",
          "java/time/Clock$SystemClock");

  /** The check to insert at the start of each method, keyed by class and method name. */
  private final Map<String, Map<String, Supplier<InsnList>>> checks = new HashMap<>();

  private final Set<String> woven = Collections.synchronizedSet(new HashSet<>());
  private final boolean clocks;
  private volatile Throwable failure;

  JdkWeaver(boolean guard, boolean search) {
    clocks = search;
    if (guard) {
      guardFiles();
      guardTheRest();
    }
    if (search) {
      guardReading();
    }
  }

  private void guardReading() {
    on("java/io/FileInputStream", "open", () -> read(1));
    on("java/io/RandomAccessFile", "open", () -> read(1));
    on("java/io/File", "list listFiles length lastModified", () -> read(0));
    on("java/util/zip/ZipFile", "<init>/3", () -> read(1));
    String readers =
        "newByteChannel newFileChannel newAsynchronousFileChannel newDirectoryStream"
            + " readSymbolicLink copy";
    providers().forEach(name -> on(name, readers, () -> read(1)));
    on("java/nio/file/Files", "size getLastModifiedTime", () -> read(0));
    on(SECURE_STREAM, "newByteChannel newDirectoryStream", () -> read(1));
  }

  private static List<String> providers() {
    List<String> names = new ArrayList<>();
    Class<?> provider = FileSystems.getDefault().provider().getClass();
    for (; provider != Object.class; provider = provider.getSuperclass()) {
      names.add(Type.getInternalName(provider));
    }
    return names;
  }

  private void guardFiles() {
    on("java/io/FileOutputStream", "open", () -> write(1));
    on("java/io/RandomAccessFile", "open", () -> call("openRandomAccess", 1, 2));
    on(
        "java/io/File",
        "delete deleteOnExit createNewFile setLastModified setReadOnly setWritable setReadable"
            + " setExecutable",
        () -> write(0));
    on("java/io/File", "mkdir", () -> call("makeFolder", 0));
    on("java/io/File", "renameTo", () -> Emit.all(write(0), write(1)));
    on("java/io/File", "createTempFile/3", () -> call("createIn", 2));
    on(
        "java/nio/file/Files",
        "setAttribute setPosixFilePermissions setOwner setLastModifiedTime",
        () -> write(0));
    on("java/util/zip/ZipFile", "<init>/3", () -> call("openZip", 1, 2));
    for (String name : providers()) {
      on(
          name,
          "newByteChannel newFileChannel newAsynchronousFileChannel",
          () -> call("open", 1, 2));
      on(name, "delete deleteIfExists setAttribute newOutputStream", () -> write(1));
      on(name, "createDirectory", () -> call("makeFolder", 1));
      on(name, "copy", () -> write(2));
      on(name, "move", () -> Emit.all(write(1), write(2)));
      deny(name, "createLink createSymbolicLink", "make a link");
    }
    for (String view : new String[] {"Basic", "Posix"}) {
      String basic = "sun/nio/fs/UnixFileAttributeViews$Basic";
      on(
          "sun/nio/fs/UnixFileAttributeViews$" + view,
          "setTimes setMode setOwners",
          () ->
              Emit.all(
                  new VarInsnNode(ALOAD, 0),
                  new FieldInsnNode(GETFIELD, basic, "file", "Lsun/nio/fs/UnixPath;"),
                  Emit.call(Guard.class, "write")));
    }
    String byHandle = "change a file through a folder's handle";
    deny(SECURE_STREAM, "deleteFile deleteDirectory move", byHandle);
    deny(SECURE_STREAM + "$BasicFileAttributeViewImpl", "setTimes", byHandle);
    deny(SECURE_STREAM + "$PosixFileAttributeViewImpl", "setPermissions setOwners", byHandle);
    on(SECURE_STREAM, "newByteChannel", () -> call("open", 1, 2));
    String attributes = "change a file's extended attributes";
    deny("sun/nio/fs/LinuxUserDefinedFileAttributeView", "write delete", attributes);
    deny("sun/nio/fs/UnixUserDefinedFileAttributeView", "write delete", attributes);
    deny("sun/nio/fs/LinuxDosFileAttributeView", "updateDosAttribute", attributes);
    // The JVM itself writes these files, so no check on a file's opening would see them.
    String dump = "have the JVM write a dump";
    for (String home : new String[] {"sun/management/", "com/sun/management/internal/"}) {
      deny(home + "HotSpotDiagnostic", "dumpHeap dumpThreads setVMOption", dump);
      deny(home + "DiagnosticCommandImpl", "invoke", dump);
    }
  }

  private void guardTheRest() {
    deny("java/lang/Runtime", "exit halt", "exit the JVM");
    deny("java/lang/ProcessImpl", "start", "start a process");
    deny("java/lang/ProcessHandleImpl", "destroyProcess", "end a process");
    deny("java/net/Socket", "connect bind", NETWORK);
    deny("java/net/ServerSocket", "bind", NETWORK);
    deny("java/net/DatagramSocket", "bind connect send", NETWORK);
    deny("sun/nio/ch/Net", "socket serverSocket", NETWORK);
    deny("sun/nio/ch/UnixDomainSockets", "socket", NETWORK);
    deny(
        "java/net/InetAddress",
        "getAddressesFromNameService getHostFromNameService getLocalHost isReachable",
        NETWORK);
  }

  private void deny(String owner, String names, String action) {
    on(owner, names, () -> Emit.all(new LdcInsnNode(action), Emit.call(Guard.class, "deny")));
  }

  private void on(String owner, String names, Supplier<InsnList> check) {
    for (String name : names.split(" ")) {
      checks
          .computeIfAbsent(owner, key -> new HashMap<>())
          .merge(name, check, (first, next) -> () -> Emit.all(first.get(), next.get()));
    }
  }

  private static InsnList read(int slot) {
    return Emit.all(new VarInsnNode(ALOAD, slot), Emit.call(Host.class, "read"));
  }

  private static InsnList write(int slot) {
    return call("write", slot);
  }

  private static InsnList call(String check, int... slots) {
    MethodInsnNode call = Emit.call(Guard.class, check);
    Type[] types = Type.getArgumentTypes(call.desc);
    InsnList code = new InsnList();
    for (int i = 0; i < slots.length; i++) {
      code.add(new VarInsnNode(types[i].getOpcode(ILOAD), slots[i]));
    }
    code.add(call);
    return code;
  }

  /** Weaves every class now, so that a JDK on which that fails stops the worker. */
  void install(Instrumentation jvm) throws UnmodifiableClassException {
    Set<String> names = new TreeSet<>(checks.keySet());
    if (clocks) {
      names.addAll(CLOCKS);
    }
    List<Class<?>> present = new ArrayList<>();
    for (String name : names) {
      try {
        present.add(Class.forName(name.replace('/', '.'), false, null));
      } catch (ClassNotFoundException notInThisJdk) {
        continue;
      }
    }
    if (present.isEmpty()) {
      return;
    }
    jvm.addTransformer(this, true);
    jvm.retransformClasses(present.toArray(new Class<?>[0]));
    if (woven.size() != present.size()) {
      throw new IllegalStateException("the guard cannot be installed in this JDK", failure);
    }
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
    if (old == null || loader != null) {
      return null;
    }
    boolean clock = clocks && CLOCKS.contains(name);
    if (!clock && !checks.containsKey(name)) {
      return null;
    }
    try {
      ClassReader reader = new ClassReader(bytes);
      ClassNode node = new ClassNode();
      reader.accept(node, 0);
      for (MethodNode method : node.methods) {
        if (clock) {
          weaveClock(method);
        } else {
          weaveCheck(checks.get(name), method);
        }
      }
      ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
      node.accept(writer);
      byte[] result = writer.toByteArray();
      woven.add(name);
      return result;
    } catch (RuntimeException error) {
      // Save the error: the JVM would swallow it and go on unguarded.
      failure = error;
      return null;
    }
  }

  private static void weaveCheck(Map<String, Supplier<InsnList>> byName, MethodNode method) {
    String withArity = method.name + "/" + Type.getArgumentTypes(method.desc).length;
    Supplier<InsnList> check = byName.getOrDefault(withArity, byName.get(method.name));
    if (check != null && method.instructions.size() > 0) {
      method.instructions.insert(check.get());
    }
  }

  private static void weaveClock(MethodNode method) {
    boolean readsInstant = method.name.equals("instant") || method.name.equals("currentInstant");
    for (AbstractInsnNode insn : method.instructions.toArray()) {
      if (insn instanceof MethodInsnNode
          && ((MethodInsnNode) insn).name.equals("currentTimeMillis")) {
        method.instructions.set(insn, Emit.call(World.class, "currentTimeMillis"));
      } else if (readsInstant && insn.getOpcode() == ARETURN) {
        method.instructions.insertBefore(
            insn, Emit.all(new InsnNode(POP), Emit.call(World.class, "instant")));
      }
    }
  }
}
