package shapes;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;
import static shapes.other.Checks.*;

import java.util.*;
import java.util.function.*;
import org.junit.Assert;
import org.junit.Test;
import shapes.other.Base;
import shapes.other.Checks;

/** Calls to helpers, and functions written inside tests. */
public class HelperTest extends Base {
  private final List<String> none = new ArrayList<>();
  private final List<String> some = Arrays.asList("a", "b");
  private final Consumer<String> unusedCheck = text -> assertFalse(text.isEmpty());
  private final Consumer<List<String>> usedCheck = list -> {
    for (String each : list) assertFalse(each.isEmpty()); // expect: fully-rotten empty-loop error
  };

  private void secret(String text) {
    assertFalse(text.isEmpty());
  }

  private static Object anything() {
    return "a";
  }

  @Test
  public void overloadsThatOnlyTheCompilerTellsApart() {
    for (String each : none) {
      look(each.trim()); // expect: fully-rotten empty-loop error
      look(anything());
    }
  }

  @Test
  public void receiverOfAnInferredType() {
    Collections.<Checks>emptyList().forEach(checks -> checks.inspect("a")); // expect: fully-rotten never-called error
  }

  @Test
  public void everyOverrideChecks() {
    for (String each : none) {
      strict().accept(each); // expect: fully-rotten empty-loop error
      lenient().accept(each);
    }
  }

  @Test
  public void inheritedAndFailingUnderACondition() {
    for (String each : none) {
      inherited(each); // expect: fully-rotten empty-loop error
      super.inherited(each); // expect: fully-rotten empty-loop error
      throwsIfEmpty(each); // expect: fully-rotten empty-loop error
      new Checks(each); // expect: fully-rotten empty-loop error
    }
    for (String each : none) alwaysFails();
  }

  @Test
  public void helperInAnOperand() {
    boolean found = !none.isEmpty() && isShort(none.get(0)); // expect: context-dependent branch-not-taken warning
    assertFalse(found);
  }

  @Test
  public void helperThatOnlyWordsAFailure() {
    if (!none.isEmpty()) Assert.fail("short: " + isShort(none.get(0)));
  }

  @Test
  public void referencesThatRun() {
    some.forEach(Assert::assertNotNull);
    some.forEach(this::secret);
    some.forEach(super::open);
    some.forEach(Checks::variadic);
    some.forEach(new Checks("a")::inspect);
    BiConsumer<Checks, String> unbound = Checks::inspect;
    unbound.accept(new Checks("a"), "b");
    ObjLongConsumer<Long> wide = Checks::sameNumber;
    wide.accept(1L, 1);
  }

  @Test
  public void referencesThatDoNot() {
    none.forEach(this::secret); // expect: fully-rotten never-called error
    none.forEach(Checks::severalAreShort); // expect: fully-rotten never-called error
    none.forEach(System.out::println);
  }

  @Test
  public void twoLambdasOnOneLine() {
    Runnable called = () -> assertEquals(2, some.size()), forgotten = () -> assertEquals(0, none.size()); // expect: fully-rotten never-called error
    called.run();
  }

  @Test
  public void lambdaInsideALambda() {
    some.forEach(outer -> {
      assertFalse(outer.isEmpty());
      none.forEach(inner -> {
        assertEquals(outer, inner); // expect: fully-rotten never-called error
      });
    });
  }

  @Test
  public void lambdaInAField() {
    usedCheck.accept(none);
  }

  @Test
  public void anonymousClassIsNeverCalled() {
    none.forEach(new Consumer<String>() {
      @Override
      public void accept(String text) {
        secret(text); // expect: fully-rotten never-called error
      }
    });
  }

  @Test
  public void anonymousClassCallsPrivateAndProtectedHelpers() {
    new Runnable() {
      @Override
      public void run() {
        secret("a");
        inherited("b");
        new Runnable() {
          @Override
          public void run() {
            secret("c");
          }
        }.run();
      }
    }.run();
  }

  @Test
  public void fakeWithAnUnusedMethod() {
    Iterator<String> fake = new Iterator<String>() {
      public boolean hasNext() {
        return false;
      }

      public String next() {
        assertTrue(hasNext()); // expect: fully-rotten never-called note
        return "";
      }
    };
    assertFalse(fake.hasNext());
  }

  @Test
  public void initializersAndLocalClasses() {
    class Local {
      Local(String text) {
        assertFalse(text.isEmpty());
      }
    }
    new Local("a");
    new ArrayList<Object>() {
      {
        add(new Object() {});
        for (String each : none) assertTrue(add(each)); // expect: fully-rotten empty-loop error
      }
    };
  }
}
