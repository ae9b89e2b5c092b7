package greenrot.agent.weave;

import greenrot.agent.plan.Input;
import greenrot.agent.plan.Output;
import greenrot.agent.runners.TestMethods;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A class with its probes in it, and all that the run has to be told when it loads. */
final class Woven {
  /** Empty for a class that stays as it is. */
  byte[] bytes = {};
  /** Points of this class that could not be placed. One that the compiler dropped is not here. */
  final BitSet unwatched = new BitSet();
  /** Lines for the front end, as {@link greenrot.agent.record.Trace#facts} takes them. */
  final StringBuilder facts = new StringBuilder();
  /** The names of the methods that have no room for probes. */
  final List<String> tooLarge = new ArrayList<>();
  /** Null for a class that is no test code. */
  TestMethods methods;

  void write(Output out) {
    out.bytes(bytes);
    out.bytes(unwatched.toByteArray());
    out.string(facts.toString());
    out.strings(tooLarge);
    out.flag(methods != null);
    if (methods != null) {
      methods.write(out);
    }
  }

  static Woven read(Input in) {
    Woven woven = new Woven();
    woven.bytes = in.bytes();
    woven.unwatched.or(BitSet.valueOf(in.bytes()));
    woven.facts.append(in.string());
    for (String method : in.strings()) {
      woven.tooLarge.add(method);
    }
    woven.methods = in.flag() ? TestMethods.read(in) : null;
    return woven;
  }
}
