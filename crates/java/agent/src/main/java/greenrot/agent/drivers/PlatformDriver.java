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
  /** Choosing by class is also far quicker than resolving each id. */
  private static final Pattern PLAIN_CLASS = Pattern.compile("\\[engine:junit-jupiter]/\\[class:[^]]*]");

  private final Launcher launcher = LauncherFactory.create();

  @Override
  public List<String> run(List<String> selectors, boolean allCases) {
    LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
    Set<String> roots = new LinkedHashSet<>();
    Chosen chosen = new Chosen();
    for (String id : selectors) {
      Matcher plain = PLAIN_CLASS.matcher(id);
      boolean byClass = allCases && plain.lookingAt() && !id.contains("class-template");
      roots.add(byClass ? plain.group() : id);
      for (int end = id.indexOf("]/["); end >= 0; end = id.indexOf("]/[", end + 1)) {
        chosen.ids.add(id.substring(0, end + 1));
      }
      chosen.ids.add(id);
    }
    for (String id : roots) {
      request.selectors(DiscoverySelectors.selectUniqueId(id));
    }
    if (allCases) {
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
