package greenrot.agent.mutate;

import java.util.List;

/** Runs chosen tests of one framework. The agent's hooks report on them, as in any other run. */
public interface Driver {
  /** Gives the selectors of the tests whose failure the hooks cannot have seen. */
  List<String> run(List<String> selectors) throws Exception;
}
