package greenrot.agent.weave;

import greenrot.agent.plan.Unit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InnerClassNode;

/** Tells which function of the source each method of a class was compiled from. */
final class UnitFinder {
  private final String className;
  /** Whether the class is local or anonymous. Its methods are then found by their lines. */
  private final boolean isLocal;
  private final boolean isAnonymous;
  private final Map<String, List<Unit>> byName = new HashMap<>();
  private final Set<Unit> found = new HashSet<>();
  private final Set<Unit> unclear = new HashSet<>();

  UnitFinder(ClassNode type, Unit[] units) {
    className = type.name;
    isLocal = isLocal(type);
    isAnonymous = isAnonymous(type);
    for (Unit unit : units) {
      if (unit.isMethod() && unit.owner.equals(isLocal ? "" : type.name)) {
        if (!byName.containsKey(unit.name)) {
          byName.put(unit.name, new ArrayList<Unit>(1));
        }
        byName.get(unit.name).add(unit);
      }
    }
  }

  /** The method's units in running order. One that javac or Lombok generated has none. */
  List<Unit> unitsOf(Code code) throws Unwatchable {
    List<Unit> parts = new ArrayList<>(1);
    if (code.method.name.equals(Unit.CONSTRUCTOR) && !code.callsOwnConstructor(className)) {
      find(Unit.INSTANCE_INITIALIZER, code, parts);
    }
    find(code.method.name, code, parts);
    return parts;
  }

  /** The functions that may be in this class, but could not be matched to one method. */
  Collection<Unit> unclear() throws Unwatchable {
    if (!isLocal) {
      for (List<Unit> namesakes : byName.values()) {
        for (Unit unit : namesakes) {
          // An initializer of constants leaves no code.
          if (!found.contains(unit) && !unclear.contains(unit) && !isInitializer(unit.name)) {
            throw Unwatchable.mismatch();
          }
        }
      }
    }
    return unclear;
  }

  private void find(String name, Code code, List<Unit> parts) throws Unwatchable {
    List<Unit> namesakes = byName.getOrDefault(name, Collections.<Unit>emptyList());
    if (!namesakes.isEmpty() && !code.hasLines() && !name.equals(Unit.STATIC_INITIALIZER)) {
      throw new Unwatchable("it was compiled without line numbers, or a tool such as PowerMock rewrote its class");
    }
    List<Unit> fitting = new ArrayList<>(1);
    for (Unit unit : namesakes) {
      if (fits(unit, code)) {
        fitting.add(unit);
      }
    }
    Unit innermost = innermost(fitting);
    if (innermost != null) {
      found.add(innermost);
      parts.add(innermost);
    } else if (!fitting.isEmpty()) {
      unclear.addAll(fitting);
    } else if (isLocal && !name.startsWith("<")) {
      unclear.addAll(namesakes);
    }
  }

  private boolean fits(Unit unit, Code code) {
    if (isInitializer(unit.name)) {
      return !isLocal || code.liesWithin(unit);
    }
    // A constructor also holds the lines of its fields, and may have hidden parameters.
    if (unit.name.equals(Unit.CONSTRUCTOR)) {
      return !isAnonymous && code.hasLineIn(unit);
    }
    // Lombok may give the code that it adds to a method any line.
    return unit.parameters == Type.getArgumentCount(code.method.desc)
        && (isLocal ? code.liesWithin(unit) : code.hasLineIn(unit));
  }

  /** The unit that lies strictly inside all the others, or null. */
  private static Unit innermost(List<Unit> units) {
    for (Unit unit : units) {
      boolean inside = true;
      for (Unit other : units) {
        inside &= other == unit || other.firstLine < unit.firstLine && unit.lastLine < other.lastLine;
      }
      if (inside) {
        return unit;
      }
    }
    return null;
  }

  private static boolean isInitializer(String name) {
    return name.equals(Unit.INSTANCE_INITIALIZER) || name.equals(Unit.STATIC_INITIALIZER);
  }

  private static boolean isAnonymous(ClassNode type) {
    for (InnerClassNode inner : type.innerClasses) {
      if (inner.name.equals(type.name)) {
        return inner.innerName == null;
      }
    }
    return false;
  }

  private static boolean isLocal(ClassNode type) {
    String name = type.name;
    for (int depth = 0; depth <= type.innerClasses.size(); depth++) {
      for (InnerClassNode inner : type.innerClasses) {
        if (inner.name.equals(name)) {
          if (inner.outerName == null || inner.innerName == null) {
            return true;
          }
          name = inner.outerName;
        }
      }
    }
    return false;
  }
}
