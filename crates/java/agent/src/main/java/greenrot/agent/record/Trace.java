package greenrot.agent.record;

import greenrot.agent.jit.DontInline;
import greenrot.agent.jit.DontInlineOn8;
import greenrot.agent.plan.Source;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;

/**
 * This process's trace, as `docs/trace-format.md` describes it, and its file of facts for the
 * front end. Each record is written at once, so a process that is halted loses none.
 */
public final class Trace {
  private final String process;
  private final OutputStream records;
  private final OutputStream facts;
  private final BitSet withoutAsserts = new BitSet();
  private int cases;

  public Trace(File traces, File folder) throws IOException {
    // A random name would need SecureRandom, which is slow to start. `createNewFile` is atomic.
    long stamp = System.nanoTime();
    File file;
    do {
      file = new File(traces, "java-" + Long.toHexString(stamp++) + ".jsonl");
    } while (!file.createNewFile());
    process = file.getName().replace(".jsonl", "");
    records = new FileOutputStream(file, true);
    facts = new FileOutputStream(new File(folder, process + ".facts"), true);
    write(new Json("process").put("format", 1));
  }

  synchronized String newCase() {
    return process + "-" + ++cases;
  }

  /** Records that the file is watched, except for these points, which have run-wide numbers. */
  public void file(Source source, BitSet unwatched) {
    write(fileRecord(source).put("unwatched", unwatched.get(source.base, source.base + source.points)));
  }

  public synchronized void assertsDisabled(Source source) {
    if (!withoutAsserts.get(source.index)) {
      withoutAsserts.set(source.index);
      write(fileRecord(source).put("asserts_disabled", true));
    }
  }

  public void unobserved(String subject, String cause) {
    write(new Json("unobserved").put("subject", subject).put("cause", cause));
  }

  public void unobserved(Source source, String subject, String cause) {
    unobserved(source, subject, cause, false);
  }

  public void unobserved(Source source, String subject, String cause, boolean harmless) {
    Json record = new Json("unobserved").put("subject", subject).put("cause", cause);
    write(record.put("path", source.path).put("harmless", harmless));
  }

  /** Takes whole lines that {@link Facts} made. */
  public synchronized void facts(CharSequence lines) {
    try {
      facts.write(lines.toString().getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      Recorder.lostSomething = true;
    }
  }

  @DontInline
  @DontInlineOn8
  synchronized void write(Json record) {
    try {
      record.writeTo(records);
    } catch (IOException e) {
      // A gap in the trace could cause a false finding, but a full disk must not fail a test.
      Recorder.lostSomething = true;
    }
  }

  private static Json fileRecord(Source source) {
    return new Json("file").put("path", source.path).put("hash", source.hash).put("base", source.base);
  }
}
