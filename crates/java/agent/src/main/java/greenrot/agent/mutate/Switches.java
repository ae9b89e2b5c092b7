package greenrot.agent.mutate;

/** Decides what a flagged function does. */
public interface Switches {
  /** Gives the position of the replacement that is on, or -1 for the function's own body. */
  int enter(int function);
}
