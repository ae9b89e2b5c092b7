package greenrot.agent.weave;

import greenrot.agent.plan.Input;
import greenrot.agent.plan.Output;
import greenrot.agent.runners.TestMethods;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** An instrumented class, and everything to report when it loads. */
final class Woven {
  /** Empty for a class that stays as it is. */
  byte[] bytes = {};
  /** The points that could not be placed, not counting those whose code the compiler dropped. */
  final BitSet unwatched = new BitSet();
  /** Lines for the front end, as {@link greenrot.agent.record.Trace#facts} takes them. */
  final StringBuilder facts = new StringBuilder();
  /** The names of the methods that probes would push over the JVM's size limit. */
  final List<String> tooLarge = new ArrayList<>();
  /** Null for a class that is not test code. */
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
