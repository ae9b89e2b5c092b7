package greenrot.agent.jit;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** The same as {@link DontInline} for JDK 8, whose internal annotation has another name. */
@Retention(RetentionPolicy.RUNTIME)
public @interface DontInlineOn8 {}
