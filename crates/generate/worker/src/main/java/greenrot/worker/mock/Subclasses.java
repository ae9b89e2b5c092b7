package greenrot.worker.mock;

import greenrot.worker.describe.Access;
import greenrot.worker.load.SubjectLoader;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Does for a class what `Proxy` does for an interface. No constructor of the class runs. */
final class Subclasses implements Opcodes {
  private static final String HANDLER = Type.getDescriptor(InvocationHandler.class);
  private static final String METHODS = Type.getDescriptor(Method[].class);
  private static final String[] BOXES = {
    "Void", "Boolean", "Character", "Byte", "Short", "Integer", "Float", "Long", "Double"
  };

  private static final ClassValue<Class<?>> MADE =
      new ClassValue<Class<?>>() {
        @Override
        protected Class<?> computeValue(Class<?> type) {
          return subclass(type);
        }
      };

  private Subclasses() {}

  static Object instance(Class<?> type, InvocationHandler handler) {
    try {
      Field unsafe = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
      unsafe.setAccessible(true);
      Method allocate = unsafe.getType().getMethod("allocateInstance", Class.class);
      Object made = allocate.invoke(unsafe.get(null), MADE.get(type));
      made.getClass().getField("$handler").set(made, handler);
      return made;
    } catch (ReflectiveOperationException error) {
      throw new IllegalStateException(error);
    }
  }

  private static Class<?> subclass(Class<?> type) {
    String parent = Type.getInternalName(type);
    String name = parent + "$$Mock";
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(V1_8, ACC_PUBLIC | ACC_SYNTHETIC, name, null, parent, null);
    writer.visitField(ACC_PUBLIC, "$handler", HANDLER, null, null);
    writer.visitField(ACC_PUBLIC | ACC_STATIC, "$methods", METHODS, null, null);
    List<Method> methods = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    int fixed = Modifier.FINAL | Modifier.PRIVATE | Modifier.STATIC;
    for (Class<?> each : Access.lineage(type)) {
      for (Method method : each.getDeclaredMethods()) {
        String key = Mocks.keyOf(method);
        if (seen.add(key)
            && (method.getModifiers() & fixed) == 0
            && !method.isBridge()
            && !key.matches("(finalize|clone)\\(\\).*")) {
          forward(writer, name, method, methods.size());
          Method ofObject = Mocks.find(Object.class, key);
          methods.add(ofObject == null ? method : ofObject);
        }
      }
    }
    SubjectLoader loader = (SubjectLoader) type.getClassLoader();
    Class<?> made = loader.define(name.replace('/', '.'), writer.toByteArray(), type);
    try {
      made.getField("$methods").set(null, methods.toArray(new Method[0]));
    } catch (ReflectiveOperationException error) {
      throw new IllegalStateException(error);
    }
    return made;
  }

  private static void forward(ClassWriter writer, String owner, Method method, int index) {
    MethodVisitor code =
        writer.visitMethod(
            ACC_PUBLIC, method.getName(), Type.getMethodDescriptor(method), null, null);
    code.visitVarInsn(ALOAD, 0);
    code.visitFieldInsn(GETFIELD, owner, "$handler", HANDLER);
    code.visitVarInsn(ALOAD, 0);
    code.visitFieldInsn(GETSTATIC, owner, "$methods", METHODS);
    code.visitLdcInsn(index);
    code.visitInsn(AALOAD);
    pushArguments(code, Type.getArgumentTypes(method));
    code.visitMethodInsn(
        INVOKEINTERFACE,
        Type.getInternalName(InvocationHandler.class),
        "invoke",
        "(Ljava/lang/Object;Ljava/lang/reflect/Method;[Ljava/lang/Object;)Ljava/lang/Object;",
        true);
    Type result = Type.getReturnType(method);
    if (result.getSort() >= Type.ARRAY) {
      code.visitTypeInsn(CHECKCAST, result.getInternalName());
    } else if (result.getSort() != Type.VOID) {
      code.visitTypeInsn(CHECKCAST, boxOf(result));
      code.visitMethodInsn(
          INVOKEVIRTUAL, boxOf(result), result.getClassName() + "Value", "()" + result, false);
    }
    code.visitInsn(result.getOpcode(IRETURN));
    code.visitMaxs(0, 0);
  }

  /** Pushes an array of the arguments, or null if there are none, as `Proxy` does. */
  private static void pushArguments(MethodVisitor code, Type[] types) {
    if (types.length == 0) {
      code.visitInsn(ACONST_NULL);
      return;
    }
    code.visitLdcInsn(types.length);
    code.visitTypeInsn(ANEWARRAY, "java/lang/Object");
    for (int i = 0, slot = 1; i < types.length; slot += types[i++].getSize()) {
      code.visitInsn(DUP);
      code.visitLdcInsn(i);
      code.visitVarInsn(types[i].getOpcode(ILOAD), slot);
      if (types[i].getSort() < Type.ARRAY) {
        String box = boxOf(types[i]);
        String descriptor = "(" + types[i] + ")L" + box + ";";
        code.visitMethodInsn(INVOKESTATIC, box, "valueOf", descriptor, false);
      }
      code.visitInsn(AASTORE);
    }
  }

  private static String boxOf(Type primitive) {
    return "java/lang/" + BOXES[primitive.getSort()];
  }
}
