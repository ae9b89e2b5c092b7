package greenrot.worker.run;

import greenrot.worker.probe.Probes;
import greenrot.worker.probe.Statics;
import greenrot.worker.probe.Trace;
import greenrot.worker.wire.Channel;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.Type;

/** One run of one test, which is read in the format that `protocol.rs` writes. */
final class Execution {
  /** How a test ended. `protocol.rs` depends on this order. */
  enum Ending {
    RETURNED,
    THREW,
    /** A statement cannot be written, such as a call on null. Earlier statements count. */
    STOPPED,
    BLOCKED,
    OUT_OF_FUEL,
    HUNG,
    /** An Error: a stack overflow, exhausted memory, a class that does not link. */
    FAILED,
    /** The classes must be loaded anew, and the test run again. */
    UNSOUND,
    /** The cast that the compiler adds for a generic result would fail. */
    MISCAST
  }

  private static final int MEMBER = 0;
  private static final int ARRAY = 1;
  private static final int CONTAINER = 2;
  private static final int ENTRY = 4;

  final Object[] values;
  final Class<?>[] declared;

  /** For each statement, whether a later statement took its value as an input. */
  final boolean[] involved;

  final Member[] members;

  /** For each statement, whether the code under test may have affected its value so far. */
  final boolean[] isAffected;

  Ending ending = Ending.RETURNED;

  /** The statement that is running, or that ended the test. */
  volatile int at;

  Throwable thrown;
  boolean isExplicit;

  /** The method under test that the last statement called itself, or null. */
  Probes.Routine routine;

  private final ByteBuffer in;
  private final Linker linker;

  /** Whether to record the goals that are met by calling a method, such as `output`. */
  private final boolean hasGoals;

  /** The variables that the running statement takes. */
  private final BitSet taken = new BitSet();

  /** Runs at most `limit` statements. */
  Execution(ByteBuffer in, Linker linker, int limit, boolean hasGoals) {
    this.in = in;
    this.linker = linker;
    this.hasGoals = hasGoals;
    int length = Math.min(limit, in.getShort());
    values = new Object[length];
    declared = new Class<?>[length];
    involved = new boolean[length];
    members = new Member[length];
    isAffected = new boolean[length];
  }

  /** `afterEach` runs after each statement that gave a value. */
  void run(Runnable afterEach) {
    try {
      for (; at < values.length; at++) {
        step();
        if (ending != Ending.RETURNED) {
          return;
        } else if (declared[at] != null) {
          afterEach.run();
        }
      }
    } catch (ReflectiveOperationException | IOException | Error error) {
      ending = Ending.FAILED;
      thrown = error;
    } catch (RuntimeException cannotBeWritten) {
      ending = Ending.STOPPED;
    } finally {
      Trace.endCall();
    }
  }

  private void step() throws ReflectiveOperationException, IOException {
    int operation = in.get();
    int member = in.getInt();
    declared[at] = in.get() == 0 ? null : linker.type(in);
    Object[] inputs = new Object[in.getShort()];
    taken.clear();
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = value();
    }
    routine = null;
    if (operation == MEMBER || operation == ENTRY) {
      members[at] = linker.member(member);
      call(members[at], inputs, operation == ENTRY);
    } else if (operation == ARRAY) {
      values[at] = Array.newInstance(declared[at].getComponentType(), inputs.length);
      for (int i = 0; i < inputs.length; i++) {
        Array.set(values[at], i, inputs[i]);
      }
    } else if (operation == CONTAINER) {
      values[at] = container(declared[at], inputs);
    } else {
      values[at] = File.createTempFile("test", ".tmp");
    }
  }

  @SuppressWarnings("unchecked")
  private static Object container(Class<?> type, Object[] inputs)
      throws ReflectiveOperationException {
    Object container = type.getConstructor().newInstance();
    if (container instanceof Map) {
      for (int i = 0; i < inputs.length; i += 2) {
        ((Map<Object, Object>) container).put(inputs[i], inputs[i + 1]);
      }
    } else {
      Collections.addAll((Collection<Object>) container, inputs);
    }
    return container;
  }

  private Object value() throws ClassNotFoundException {
    switch (in.get()) {
      case 0:
        return in.getLong() != 0;
      case 1:
        return (char) in.getLong();
      case 2:
        return (byte) in.getLong();
      case 3:
        return (short) in.getLong();
      case 4:
        return (int) in.getLong();
      case 5:
        return in.getLong();
      case 6:
        return (float) in.getDouble();
      case 7:
        return in.getDouble();
      case 8:
        // Intern the string, as a literal in the written test would be.
        return Channel.string(in).intern();
      case 9:
        int variable = in.getShort();
        involved[variable] = true;
        isAffected[at] |= isAffected[variable];
        taken.set(variable);
        return values[variable];
      case 10:
        return linker.type(in);
      default:
        return null;
    }
  }

  private void call(Member member, Object[] inputs, boolean isEntry)
      throws ReflectiveOperationException {
    Object result;
    Trace.beginCall(member instanceof Constructor ? "<init>" : member.getName(), isEntry);
    try {
      result = invoke(member, inputs);
    } catch (InvocationTargetException wrapper) {
      thrown = wrapper.getCause();
      isExplicit = Trace.wasExplicit(thrown);
      ending = thrown instanceof Exception ? Ending.THREW : Ending.FAILED;
      result = null;
    }
    routine = Trace.endCall();
    isAffected[at] |= Trace.wasEntered() || member instanceof Field;
    for (int it = taken.nextSetBit(0); it >= 0 && isAffected[at]; it = taken.nextSetBit(it + 1)) {
      isAffected[it] = true;
    }
    Probes.Routine aimed = hasGoals ? routine : null;
    if (aimed != null && aimed.called >= 0) {
      Trace.record(aimed.called, 0);
    }
    if (aimed != null && aimed.specials != null) {
      aimed
          .specials
          .goalsOf(inputs)
          .forEach(it -> Trace.record(it, ending == Ending.RETURNED ? 0 : 1));
    }
    if (ending != Ending.RETURNED) {
      return;
    }
    Class<?> type = declared[at];
    if (result != null && type != null && !type.isPrimitive() && !type.isInstance(result)) {
      ending = Ending.MISCAST;
      return;
    }
    values[at] = result;
    if (aimed != null && aimed.returned >= 0) {
      Trace.record(aimed.returned, 0);
    }
    if (aimed != null && aimed.outputs != null) {
      aimed.outputs.record(result);
    }
  }

  /** The kind of result that the last statement gave, if it returned. */
  int shape() {
    return ending == Ending.RETURNED || ending == Ending.STOPPED ? Shapes.of(values, at - 1) : 0;
  }

  private static Object invoke(Member member, Object[] inputs) throws ReflectiveOperationException {
    if (member instanceof Field) {
      String owner = Type.getInternalName(member.getDeclaringClass());
      Statics.use(Statics.idOf(owner, member.getName()));
      return ((Field) member).get(null);
    } else if (member instanceof Constructor) {
      Class<?> type = member.getDeclaringClass();
      if (inputs.length > 0 && !Modifier.isStatic(type.getModifiers()) && type.isMemberClass()) {
        Objects.requireNonNull(inputs[0]);
      }
      return ((Constructor<?>) member).newInstance(inputs);
    } else if (Modifier.isStatic(member.getModifiers())) {
      return ((Method) member).invoke(null, inputs);
    }
    return ((Method) member).invoke(inputs[0], Arrays.copyOfRange(inputs, 1, inputs.length));
  }

  /** Whether an exception of this class shows an oversight, unless a `throw` chose it. */
  static boolean isAccident(Throwable thrown) {
    return thrown instanceof NullPointerException
        || thrown instanceof ClassCastException
        || thrown instanceof IndexOutOfBoundsException
        || thrown instanceof NegativeArraySizeException
        || thrown instanceof ArrayStoreException;
  }

  boolean hasCrashed() {
    return ending == Ending.THREW
        && (isAccident(thrown) && !isExplicit || isAccident(thrown.getCause()));
  }

  /** Whether the statements that ran can be written as a test. */
  boolean counts() {
    return ending.compareTo(Ending.STOPPED) <= 0;
  }

  /** 0 if the exception is declared, 1 if thrown explicitly, 2 if implicitly. */
  int exceptionKind() {
    for (Class<?> type : ((Executable) members[at]).getExceptionTypes()) {
      if (type.isInstance(thrown)) {
        return 0;
      }
    }
    return isExplicit ? 1 : 2;
  }
}
