package greenrot.agent.weave;

import greenrot.agent.plan.Anchor;
import greenrot.agent.plan.LineMark;
import greenrot.agent.plan.Source;
import greenrot.agent.plan.Unit;
import greenrot.agent.record.Facts;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Puts a file's points into one of its classes. */
final class ClassWeaver {
  /** The function that each method was compiled from. */
  final Map<MethodNode, Unit> methods = new IdentityHashMap<>();

  private final BitSet unwatched;
  private final StringBuilder facts;
  private final ClassNode type;
  private final Source source;
  private final Unit[] units;
  private final Accessors accessors;
  private final Set<String> leftAlone;
  private final Set<MethodNode> lambdas = Collections.newSetFromMap(new IdentityHashMap<MethodNode, Boolean>());

  ClassWeaver(ClassNode type, Source source, Unit[] units, Accessors accessors, Set<String> leftAlone, Woven result) {
    unwatched = result.unwatched;
    facts = result.facts;
    this.type = type;
    this.source = source;
    this.units = units;
    this.accessors = accessors;
    this.leftAlone = leftAlone;
  }

  void weave() throws Unwatchable {
    UnitFinder finder = new UnitFinder(type, units);
    for (MethodNode method : new ArrayList<>(type.methods)) {
      if ((method.access & Opcodes.ACC_SYNTHETIC) != 0 || method.instructions.size() == 0) {
        continue;
      }
      Code code = new Code(method);
      List<Unit> found = finder.unitsOf(code);
      if (found.size() == 1 && found.get(0).name.equals(method.name)) {
        methods.put(method, found.get(0));
      }
      weave(code, found);
    }
    for (Unit unit : finder.unclear()) {
      unwatch(unit);
    }
  }

  /** Instruments one method. A constructor may have several units, any other method just one. */
  private void weave(Code code, List<Unit> parts) throws Unwatchable {
    if (leftAlone.contains(code.method.name + code.method.desc)) {
      for (Unit unit : parts) {
        unwatch(unit);
      }
      return;
    }
    Probes probes = new Probes(code, (type.version & 0xffff) >= Opcodes.V1_6);
    for (Unit unit : parts) {
      probes.hitBefore(0, unit.entry);
      Alignment alignment = new Alignment(code, unit, accessors);
      for (Anchor anchor : unit.anchors) {
        int[] copies = alignment.instructionsOf(anchor);
        if (copies == null) {
          unwatch(anchor);
          continue;
        }
        for (int at : copies) {
          place(code, probes, anchor, at);
        }
      }
      for (LineMark mark : unit.marks) {
        if (!probes.hitOnLines(mark)) {
          unwatched.set(mark.point);
        }
      }
    }
    probes.insert();
    for (Unit unit : parts) {
      probes.lookAtEscaping(unit.escape);
    }
  }

  private void place(Code code, Probes probes, Anchor anchor, int at) throws Unwatchable {
    if (anchor.name.equals(Anchor.CATCH)) {
      probes.lookAtCaught(at, anchor.look);
      probes.hitBefore(at + 1, anchor.point);
      return;
    }
    if (anchor.statement >= 0) {
      probes.hitFrom(code.startOfStatement(at), anchor, anchor.statement);
    }
    if (anchor.name.equals(Anchor.ASSERT)) {
      probes.keywordBefore(at, anchor.point);
    } else if (anchor.name.equals(Anchor.RETURN)) {
      probes.hitBefore(at, anchor.point);
    } else if (anchor.point >= 0) {
      probes.hitFrom(code.startOfOperands(at), anchor, anchor.point);
    }
    probes.hitBefore(at, anchor.call);
    if (anchor.site >= 0) {
      probes.watchFailure(anchor.name.equals(Anchor.ASSERT) ? code.throwOfAssert(at) : at, anchor.site);
    }
    probes.lookAtResult(at, anchor.look);
    if (anchor.wantsOperands && code.instructions[at] == accessors.target((MethodInsnNode) code.instructions[at])) {
      String[] types = OperandTypes.of(code, at);
      for (int i = 0; i < types.length; i++) {
        if (types[i] != null) {
          boolean isEnum = accessors.isEnum(types[i]);
          facts.append(Facts.operand(source.index, anchor.point - source.base, i, types[i], isEnum));
        }
      }
    }
    if (anchor.wantsTarget) {
      MethodInsnNode call = accessors.target((MethodInsnNode) code.instructions[at]);
      facts.append(Facts.call(source.index, anchor.point - source.base, call.owner, call.desc));
    }
    if (anchor.function >= 0) {
      weaveFunction((InvokeDynamicInsnNode) code.instructions[at], code.lines[at], units[anchor.function]);
    }
  }

  private void weaveFunction(InvokeDynamicInsnNode creation, int line, Unit unit) throws Unwatchable {
    MethodNode body = lambdaBody((Handle) creation.bsmArgs[1]);
    if (body == null && unit.name.equals(Unit.REFERENCE)) {
      body = ReferenceBridge.add(type, creation, line);
    }
    if (body == null) {
      unwatch(unit);
    } else if (lambdas.add(body)) {
      methods.put(body, unit);
      weave(new Code(body), Collections.singletonList(unit));
    } else if (methods.get(body) != unit) {
      // The compiler made one method of two equal lambdas.
      unwatch(unit);
      unwatch(methods.get(body));
    }
  }

  private MethodNode lambdaBody(Handle handle) {
    if (handle.getOwner().equals(type.name) && handle.getName().startsWith("lambda$")) {
      for (MethodNode method : type.methods) {
        if (method.name.equals(handle.getName()) && method.desc.equals(handle.getDesc())) {
          return method;
        }
      }
    }
    return null;
  }

  private void unwatch(Anchor anchor) {
    if (anchor.point >= 0) {
      unwatched.set(anchor.point);
    }
    if (anchor.statement >= 0) {
      unwatched.set(anchor.statement);
    }
    if (anchor.call >= 0) {
      unwatched.set(anchor.call);
    }
    if (anchor.function >= 0) {
      unwatch(units[anchor.function]);
    }
  }

  private void unwatch(Unit unit) {
    unwatched.set(unit.firstPoint, unit.endPoint);
  }
}
