package greenrot.agent.jit;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Keeps a method out of its callers' compiled code. Without it, HotSpot compiles the whole recorder
 * into each hot assertion of a test.
 *
 * <p>HotSpot honours its own internal annotation on the boot class path, but javac refuses to
 * compile a use of it. So `pom.xml` renames the uses of this annotation to HotSpot's, and leaves
 * this class out of the jar.
 */
@Retention(RetentionPolicy.RUNTIME)
public @interface DontInline {}
