package greenrot.agent.mutate;

import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import greenrot.agent.weave.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InnerClassNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds the plan's functions among the methods of a compiled class, and gives each a switch. */
final class ProductionClass implements Opcodes {
  /** The numbers of the functions that `instrument` has found. */
  final List<Integer> switched = new ArrayList<>();

  private final ClassReader reader;
  private final String owner;
  private final List<JsonObject> functions;

  ProductionClass(byte[] bytes, Origin origin) {
    reader = new ClassReader(bytes);
    ClassNode head = new ClassNode();
    reader.accept(head, ClassReader.SKIP_CODE);
    String name = head.name.substring(head.name.lastIndexOf('/') + 1);
    String own = name;
    for (InnerClassNode inner : head.innerClasses) {
      own = !inner.name.equals(head.name) ? own : inner.innerName == null ? "" : inner.innerName;
    }
    owner = own;
    String file = head.sourceFile != null ? head.sourceFile : name.split("[$]")[0].concat(".java");
    functions = Mutation.plan().functionsOf(head.name, file, origin);
  }

  /** Whether its file has one of these functions, or any function if the set is empty. */
  boolean hasAnyOf(Set<Integer> wanted) {
    for (JsonObject function : functions) {
      if (wanted.isEmpty() || wanted.contains(numberOf(function))) {
        return true;
      }
    }
    return false;
  }

  /** The functions that the source declares in a class of this name. */
  List<Integer> declared() {
    List<Integer> numbers = new ArrayList<>();
    for (JsonObject function : functions) {
      if (!owner.isEmpty() && function.get("owner").asString().equals(owner)) {
        numbers.add(numberOf(function));
      }
    }
    return numbers;
  }

  byte[] instrument() {
    ClassNode node = new ClassNode();
    reader.accept(node, 0);
    for (MethodNode method : node.methods) {
      JsonObject function = (method.access & (ACC_SYNTHETIC | ACC_BRIDGE | ACC_ABSTRACT)) == 0 ? find(method) : null;
      if (function != null) {
        Prologue.add(method, numberOf(function), (node.version & 0xFFFF) >= V1_6);
        switched.add(numberOf(function));
      }
    }
    ClassWriter writer = new ClassWriter(reader, 0);
    node.accept(writer);
    return writer.toByteArray();
  }

  /** The lines tell overloads apart. Without them, or on one line, the parameters' types do. */
  private JsonObject find(MethodNode method) {
    Type[] parameters = Type.getArgumentTypes(method.desc);
    int line = firstLine(method);
    JsonObject found = null;
    for (JsonObject function : functions) {
      if (function.get("name").asString().equals(method.name)
          && function.get("owner").asString().equals(owner)
          && (line < 0 || function.get("line").asInt() <= line && line <= function.get("last_line").asInt())
          && fits(function.get("parameters").asArray(), parameters, line < 0 || found != null)) {
        found = function;
      }
    }
    return found;
  }

  private static boolean fits(JsonArray declared, Type[] parameters, boolean exactly) {
    boolean fits = declared.size() == parameters.length;
    for (int i = 0; fits && exactly && i < parameters.length; i++) {
      String name = parameters[i].getClassName().replaceAll(".*[.$]", "");
      // A type variable is erased to its bound.
      fits = declared.get(i).asString().equals(name) || declared.get(i).asString().matches("[A-Z]\\d?(\\[])*");
    }
    return fits;
  }

  private static int firstLine(MethodNode method) {
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof LineNumberNode) {
        return ((LineNumberNode) instruction).line;
      }
    }
    return -1;
  }

  private static int numberOf(JsonObject function) {
    return function.get("number").asInt();
  }
}
