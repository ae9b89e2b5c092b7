package greenrot.agent.mutate;

import greenrot.agent.Session;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** A file or a pipe to which lines are added. It is opened on first use. */
final class Lines {
  private final File file;
  private OutputStream out;

  Lines(File file) {
    this.file = file;
  }

  synchronized void add(Object line) {
    final byte[] bytes = line.toString().concat("\n").getBytes(StandardCharsets.UTF_8);
    Session.privileged(new Session.IoAction<Void>() {
      @Override
      public Void perform() throws IOException {
        // Unlike a channel, a stream survives the interruption of the thread that writes to it.
        out = out == null ? new FileOutputStream(file, true) : out;
        out.write(bytes);
        return null;
      }
    });
  }
}
