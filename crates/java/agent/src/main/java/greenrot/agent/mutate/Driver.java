package greenrot.agent.mutate;

import java.util.List;

/** Runs chosen tests of one framework. The agent's hooks report on them, as in any other run. */
public interface Driver {
  /**
   * Gives the selectors of the tests whose failure the hooks cannot have seen. With `allCases`, each
   * chosen test runs with all its cases, because a mutant may change their number and their names.
   */
  List<String> run(List<String> selectors, boolean allCases) throws Exception;
}
