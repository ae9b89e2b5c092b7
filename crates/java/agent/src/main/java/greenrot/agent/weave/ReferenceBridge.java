package greenrot.agent.weave;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Turns a method reference into the lambda that it stands for, so that there is code to watch. The
 * new method is private and synthetic like any lambda's, and is the only member the agent adds.
 */
final class ReferenceBridge implements Opcodes {
  private ReferenceBridge() {}

  /** Returns the new method, or null if the reference has to stay as it is. */
  static MethodNode add(ClassNode type, InvokeDynamicInsnNode creation, int line) {
    Handle target = (Handle) creation.bsmArgs[1];
    // `altMetafactory` makes serializable references, whose target is checked on deserialization.
    if (!creation.bsm.getName().equals("metafactory") || target.getTag() == H_NEWINVOKESPECIAL) {
      return null;
    }
    List<Type> parameters = new ArrayList<>(Arrays.asList(Type.getArgumentTypes(target.getDesc())));
    if (target.getTag() != H_INVOKESTATIC) {
      Type[] captured = Type.getArgumentTypes(creation.desc);
      parameters.add(0, captured.length > 0 ? captured[0] : Type.getObjectType(target.getOwner()));
    }
    Type result = Type.getReturnType(target.getDesc());
    String descriptor = Type.getMethodDescriptor(result, parameters.toArray(new Type[0]));
    String name = "lambda$greenrot$" + type.methods.size();
    MethodNode bridge = new MethodNode(ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, name, descriptor, null, null);
    Label start = new Label();
    bridge.visitLabel(start);
    bridge.visitLineNumber(line, start);
    for (Type parameter : parameters) {
      bridge.visitVarInsn(parameter.getOpcode(ILOAD), bridge.maxLocals);
      bridge.maxLocals += parameter.getSize();
    }
    bridge.visitMethodInsn(opcodeOf(target), target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
    bridge.visitInsn(result.getOpcode(IRETURN));
    bridge.maxStack = Math.max(bridge.maxLocals, result.getSize());
    type.methods.add(bridge);
    // The reader may share one array of arguments between equal references.
    creation.bsmArgs = creation.bsmArgs.clone();
    creation.bsmArgs[1] = new Handle(H_INVOKESTATIC, type.name, name, descriptor, (type.access & ACC_INTERFACE) != 0);
    return bridge;
  }

  private static int opcodeOf(Handle target) {
    switch (target.getTag()) {
      case H_INVOKESTATIC:
        return INVOKESTATIC;
      case H_INVOKEINTERFACE:
        return INVOKEINTERFACE;
      case H_INVOKESPECIAL:
        return INVOKESPECIAL;
      default:
        return INVOKEVIRTUAL;
    }
  }
}
