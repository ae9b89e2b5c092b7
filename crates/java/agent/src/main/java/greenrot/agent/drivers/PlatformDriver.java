package greenrot.agent.drivers;

import greenrot.agent.mutate.Driver;
import java.util.Collections;
import java.util.List;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** A selector is a unique id. */
public final class PlatformDriver implements Driver {
  private final Launcher launcher = LauncherFactory.create();

  @Override
  public List<String> run(List<String> selectors) {
    LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
    for (String id : selectors) {
      request.selectors(DiscoverySelectors.selectUniqueId(id));
    }
    launcher.execute(request.build());
    return Collections.emptyList();
  }
}
