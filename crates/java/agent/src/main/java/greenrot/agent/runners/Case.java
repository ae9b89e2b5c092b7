package greenrot.agent.runners;

/** A test or a group of tests, as its framework describes it. */
public final class Case {
  /** How a case can be run by itself. */
  public enum Framework {
    PLATFORM,
    JUNIT4,
    JUNIT3,
    TESTNG
  }

  public final Framework framework;
  /** Null if the framework does not say. */
  public String className;
  /** The method's name, to which JUnit 3 and 4 may add a case's parameters. It may be null. */
  public String method;
  /** The parameters' class names, separated by commas, or null if the framework does not say. */
  public String parameters;
  /** The platform's unique id, or JUnit 4's display name. */
  public String id;
  public boolean isGroup;

  Case(Framework framework) {
    this.framework = framework;
  }
}
