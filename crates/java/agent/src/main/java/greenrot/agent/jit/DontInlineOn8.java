package greenrot.agent.jit;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** What {@link DontInline} is on JDK 8, whose own annotation has another name. */
@Retention(RetentionPolicy.RUNTIME)
public @interface DontInlineOn8 {}
