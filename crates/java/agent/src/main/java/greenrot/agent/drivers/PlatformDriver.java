package greenrot.agent.drivers;

import greenrot.agent.mutate.Driver;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** A selector is a unique id. */
public final class PlatformDriver implements Driver {
  /** Resolving each id takes longer than most tests do, so more than this many are chosen by class. */
  private static final int MANY = 64;

  private static final Pattern PLAIN_CLASS = Pattern.compile("\\[engine:junit-jupiter]/\\[class:[^]]*]");

  private final Launcher launcher = LauncherFactory.create();

  @Override
  public List<String> run(List<String> selectors) {
    LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
    Set<String> roots = new LinkedHashSet<>();
    Chosen chosen = new Chosen();
    for (String id : selectors) {
      Matcher plain = PLAIN_CLASS.matcher(id);
      boolean byClass = selectors.size() > MANY && plain.lookingAt() && !id.contains("class-template");
      roots.add(byClass ? plain.group() : id);
      for (int end = id.indexOf("]/["); end >= 0; end = id.indexOf("]/[", end + 1)) {
        chosen.ids.add(id.substring(0, end + 1));
      }
      chosen.ids.add(id);
    }
    for (String id : roots) {
      request.selectors(DiscoverySelectors.selectUniqueId(id));
    }
    if (selectors.size() > MANY) {
      request.filters(chosen);
    }
    launcher.execute(request.build());
    return Collections.emptyList();
  }

  private static final class Chosen implements PostDiscoveryFilter {
    final Set<String> ids = new HashSet<>();

    @Override
    public FilterResult apply(TestDescriptor test) {
      String id = test.getUniqueId().toString();
      return FilterResult.includedIf(ids.contains(id) || id.contains("class-template") || !PLAIN_CLASS.matcher(id).lookingAt());
    }
  }
}
