package dev.quern.cli.selftest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import com.grack.nanojson.JsonWriter;

import dev.quern.cli.syntax.UsageException;
import dev.quern.cli.testfile.Outcome;

import org.jspecify.annotations.Nullable;

import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The process that runs checks, which is started again if one kills it. A check is a line of its
 * input. The answer is a marked line of its output, among whatever the driver prints.
 */
final class Worker implements AutoCloseable {
    private static final String MARK = "quern-check ";

    private final List<String> command;
    private @Nullable Process process;

    Worker(List<String> command) {
        this.command = command;
    }

    static String answer(Outcome outcome) {
        return marked(
                Map.of(
                        "verdict",
                        outcome.verdict().name(),
                        "reason",
                        outcome.reason(),
                        "detail",
                        outcome.detail()));
    }

    static String answer(UsageException mistake) {
        return marked(Map.of("usage", String.valueOf(mistake.getMessage())));
    }

    /** The driver may have left a line unfinished. */
    private static String marked(Map<String, String> fields) {
        return "\n" + MARK + JsonWriter.string(fields);
    }

    /** The detail of a failure ends with what the process printed meanwhile. */
    Outcome run(Check check, Duration limit) throws IOException {
        if (process == null)
            process = new ProcessBuilder(command).redirectErrorStream(true).start();
        Process running = process;
        var deadline = new CompletableFuture<Boolean>();
        var _ =
                deadline.completeOnTimeout(true, limit.toMillis(), TimeUnit.MILLISECONDS)
                        .thenAccept(isLate -> {
                            // Unlike the Process's own method, this leaves its output to be read to
                            // the end.
                            if (isLate) running.toHandle().destroyForcibly();
                        });
        var printed = new ArrayList<String>();
        String answer = ask(running, check, printed);
        boolean isInTime = deadline.complete(false);
        if (answer != null && isInTime) return parse(answer, printed);

        close();
        String reason =
                isInTime
                        ? "the process died with status " + running.onExit().join().exitValue()
                        : "no answer within " + limit.toSeconds() + " s";
        return new Outcome(Outcome.Verdict.CRASH, reason, String.join("\n", printed));
    }

    /** The answer, or null if the process ends first. */
    private static @Nullable String ask(Process process, Check check, List<String> printed)
            throws IOException {
        try {
            process.outputWriter(UTF_8).append(check.line()).append('\n').flush();
        } catch (IOException _) {
            // It has died, and its output says why.
        }
        BufferedReader lines = process.inputReader(UTF_8);
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (line.startsWith(MARK)) return line.substring(MARK.length());
            // A JVM's account of its crash has lines of one '#'.
            if (line.strip().length() > 1) printed.add(line);
        }
        return null;
    }

    private static Outcome parse(String answer, List<String> printed) throws IOException {
        JsonObject fields;
        try {
            fields = JsonParser.object().from(answer);
        } catch (JsonParserException e) {
            throw new IOException("the self-test's process answered " + answer, e);
        }
        if (fields.has("usage")) throw new UsageException(fields.getString("usage"));
        var verdict = Outcome.Verdict.valueOf(fields.getString("verdict"));
        String detail = fields.getString("detail");
        if (verdict.isFailure()) detail = (detail + "\n" + String.join("\n", printed)).strip();
        return new Outcome(verdict, fields.getString("reason"), detail);
    }

    @Override
    public void close() {
        if (process != null) process.destroyForcibly();
        process = null;
    }
}
