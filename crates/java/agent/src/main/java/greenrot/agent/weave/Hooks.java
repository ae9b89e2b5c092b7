package greenrot.agent.weave;

import greenrot.agent.runners.Runner;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Adds calls to the probe to library classes. They never branch, so the frames stay valid. */
public final class Hooks implements Opcodes {
  private static final String OBJECT = "java/lang/Object";

  private Hooks() {}

  /** Returns a visitor that instruments a method, or `next` itself to leave the method alone. */
  private interface Hook {
    MethodVisitor around(MethodVisitor next, int access, String name, String descriptor);
  }

  /** `owner` is the class whose `child` and `command` give the new environment and command. */
  public static byte[] intoProcessStart(final String owner, byte[] bytes) {
    return apply(bytes, new Hook() {
      @Override
      public MethodVisitor around(MethodVisitor next, int access, String name, String descriptor) {
        if (!name.equals("start") || !descriptor.startsWith("([Ljava/lang/String;Ljava/util/Map;")) {
          return next;
        }
        return new MethodVisitor(ASM9, next) {
          @Override
          public void visitCode() {
            super.visitCode();
            visitVarInsn(ALOAD, 0);
            visitVarInsn(ALOAD, 1);
            String child = "([Ljava/lang/String;Ljava/util/Map;)Ljava/util/Map;";
            visitMethodInsn(INVOKESTATIC, owner, "child", child, false);
            visitVarInsn(ASTORE, 1);
            visitVarInsn(ALOAD, 0);
            visitMethodInsn(INVOKESTATIC, owner, "command", "([Ljava/lang/String;)[Ljava/lang/String;", false);
            visitVarInsn(ASTORE, 0);
          }
        };
      }
    });
  }

  /** `owner` is the class whose `event` is called, and `runner` is a position in {@link Runner#ALL}. */
  public static byte[] intoReporter(final String owner, final int runner, byte[] bytes) {
    return apply(bytes, new Hook() {
      @Override
      public MethodVisitor around(MethodVisitor next, int access, String name, String descriptor) {
        boolean onCall = Runner.ALL[runner].events.contains(name);
        boolean onReturn = Runner.ALL[runner].events.contains(Runner.RETURNED + name);
        if (!onCall && !onReturn || (access & (ACC_STATIC | ACC_BRIDGE)) != 0) {
          return next;
        }
        Type[] parameters = onCall ? Type.getArgumentTypes(descriptor) : null;
        return new EventHook(next, owner, runner, name, parameters, onReturn);
      }
    });
  }

  private static byte[] apply(byte[] bytes, final Hook hook) {
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    reader.accept(new ClassVisitor(ASM9, writer) {
      @Override
      public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        return hook.around(super.visitMethod(access, name, descriptor, signature, thrown), access, name, descriptor);
      }
    }, 0);
    return writer.toByteArray();
  }

  private static final class EventHook extends MethodVisitor {
    private static final String EVENT = "(ILjava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)V";

    private final String owner;
    private final int runner;
    private final String name;
    /** Null if only the method's return is an event, and not its call. */
    private final Type[] parameters;
    private final boolean onReturn;

    EventHook(MethodVisitor next, String owner, int runner, String name, Type[] parameters, boolean onReturn) {
      super(ASM9, next);
      this.owner = owner;
      this.runner = runner;
      this.name = name;
      this.parameters = parameters;
      this.onReturn = onReturn;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      if (parameters == null) {
        return;
      }
      newArray(parameters.length);
      int slot = 1;
      for (int i = 0; i < parameters.length; slot += parameters[i++].getSize()) {
        if (parameters[i].getSort() == Type.OBJECT) {
          super.visitInsn(DUP);
          visitIntInsn(SIPUSH, i);
          visitVarInsn(ALOAD, slot);
          super.visitInsn(AASTORE);
        }
      }
      report(name);
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode == ARETURN && onReturn) {
        super.visitInsn(DUP);
        newArray(1);
        super.visitInsn(DUP_X1);
        super.visitInsn(SWAP);
        super.visitInsn(ICONST_0);
        super.visitInsn(SWAP);
        super.visitInsn(AASTORE);
        report(Runner.RETURNED + name);
      }
      super.visitInsn(opcode);
    }

    private void newArray(int length) {
      visitIntInsn(SIPUSH, length);
      visitTypeInsn(ANEWARRAY, OBJECT);
    }

    /** Takes the array of arguments from the stack. */
    private void report(String event) {
      visitIntInsn(SIPUSH, runner);
      super.visitInsn(SWAP);
      visitLdcInsn(event);
      super.visitInsn(SWAP);
      visitVarInsn(ALOAD, 0);
      super.visitInsn(SWAP);
      visitMethodInsn(INVOKESTATIC, owner, "event", EVENT, false);
    }
  }
}
