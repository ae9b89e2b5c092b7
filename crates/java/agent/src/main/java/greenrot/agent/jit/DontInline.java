package greenrot.agent.jit;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Keeps a method out of its callers' compiled code. Without it, HotSpot compiles the whole recorder
 * into each hot assertion of a test.
 *
 * <p>HotSpot honours an annotation of its own on the boot class path, and javac lets nobody name it.
 * So `pom.xml` renames the uses of this one to that, and leaves this class out of the jar.
 */
@Retention(RetentionPolicy.RUNTIME)
public @interface DontInline {}
