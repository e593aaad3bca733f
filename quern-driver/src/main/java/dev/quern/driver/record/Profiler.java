package dev.quern.driver.record;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.quern.driver.abi.HostStreams;
import dev.quern.runtime.core.DeviceKernel;
import dev.quern.runtime.core.DeviceProgram;
import dev.quern.runtime.core.Observer;
import dev.quern.runtime.core.OpenDevice;
import dev.quern.runtime.core.Queue;
import dev.quern.runtime.spi.NdRange;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.WeakHashMap;

/** Keeps the tally and the trace of a process. If a file fails, it says so once and gives it up. */
public final class Profiler implements Observer {
    private final TraceFile.Track builds = new TraceFile.Track("builds");
    private final TraceFile.Track compilations = new TraceFile.Track("machine code");

    // This object guards the rest.
    private final Map<Queue, TraceFile.Track> queues = new WeakHashMap<>();
    private int queuesNamed;
    private @Nullable Tally tally;
    private @Nullable TraceFile trace;

    /** Takes the folder for the tally and the file for the trace. Either may be empty. */
    public Profiler(String records, String traceFile) {
        if (!records.isEmpty()) tally = new Tally(Path.of(records));
        try {
            if (!traceFile.isEmpty())
                trace =
                        new TraceFile(
                                Path.of(traceFile),
                                Files.readString(Path.of("/proc/self/comm"), ISO_8859_1).strip());
        } catch (IOException e) {
            HostStreams.say("cannot write the trace: " + e);
        }
    }

    /** Gives one of the program's queues its track. Any other is one that fills new memory. */
    public synchronized void add(Queue queue) {
        queues.put(
                queue,
                new TraceFile.Track("queue " + ++queuesNamed + " on " + nameOf(queue.device())));
    }

    private static String nameOf(OpenDevice device) {
        return device.info().name();
    }

    @Override
    public synchronized void ran(Queue queue, Job job, long start, long end, boolean hasFailed) {
        String device = nameOf(queue.device());
        TraceFile.Track track =
                queues.computeIfAbsent(queue, _ -> new TraceFile.Track("new memory on " + device));
        switch (job) {
            case Launched(String kernel, NdRange range) -> {
                var key = new Tally.Key(Tally.Section.KERNEL, device, kernel);
                note(
                        key,
                        track,
                        start,
                        end,
                        0,
                        hasFailed,
                        "range",
                        trace == null ? "" : range.toString());
            }
            case Moved(String verb, long bytes) -> {
                var key = new Tally.Key(Tally.Section.COPY, device, verb);
                note(key, track, start, end, bytes, hasFailed, "bytes", bytes);
            }
        }
    }

    @Override
    public synchronized void compiled(DeviceKernel kernel, String stage, long start, long end) {
        var key =
                new Tally.Key(
                        Tally.Section.COMPILATION,
                        nameOf(kernel.program().device()),
                        kernel.info().name());
        note(key, compilations, start, end, 0, false, "stage", stage);
    }

    /**
     * A build has just ended. A program has no name, so it goes by its kernels, if it has any yet.
     */
    public synchronized void built(
            String action,
            OpenDevice device,
            @Nullable DeviceProgram program,
            long start,
            boolean hasFailed) {
        List<DeviceKernel> kernels = program == null ? List.of() : program.kernels();
        String name = action;
        if (!kernels.isEmpty()) name += ": " + kernels.getFirst().info().name();
        if (kernels.size() > 1) name += " and " + (kernels.size() - 1) + " more";
        var key = new Tally.Key(Tally.Section.BUILD, nameOf(device), name);
        note(key, builds, start, System.nanoTime(), 0, hasFailed, "device", key.device());
    }

    private void note(
            Tally.Key key,
            TraceFile.Track track,
            long start,
            long end,
            long bytes,
            boolean hasFailed,
            String detail,
            Object value) {
        try {
            if (tally != null) tally.add(key, end - start, bytes, hasFailed);
        } catch (IOException e) {
            tally = null;
            HostStreams.say("cannot go on with the profile: " + e);
        }
        if (trace == null) return;
        String category = key.section().name().toLowerCase(Locale.ROOT);
        // A viewer sums slices by name, and compiling must not count as the kernel's running.
        String name = track == compilations ? "compile " + key.name() : key.name();
        try {
            if (hasFailed)
                trace.slice(track, category, name, start, end, detail, value, "failed", true);
            else trace.slice(track, category, name, start, end, detail, value);
        } catch (IOException e) {
            trace = null;
            HostStreams.say("cannot go on with the trace: " + e);
        }
    }
}
