package dev.quern.cli;

import dev.quern.cli.range.DefaultRange;
import dev.quern.runtime.Finding;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Range;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A kernel with its arguments and its range.
 *
 * @param guess how the range was chosen, if the user gave none
 */
record Launch(Kernel kernel, Bindings bindings, Range range, DefaultRange.@Nullable Choice guess) {
    /** Makes the machine code and returns how long that took. Remarks go to the terminal. */
    Duration prepare(Terminal terminal) {
        var known = new HashSet<>(kernel.program().diagnostics());
        long start = System.nanoTime();
        kernel.prepare(range, bindings.values());
        Duration taken = Duration.ofNanos(System.nanoTime() - start);
        // The device remarks on a kernel only once it has made code for it.
        terminal.report(kernel.program().diagnostics().stream().filter(known::add).toList());
        return taken;
    }

    /** Launches the kernel and returns how long it took to finish. */
    Duration run() {
        @Nullable Object[] arguments = bindings.values();
        long start = System.nanoTime();
        kernel.run(range, arguments);
        return Duration.ofNanos(System.nanoTime() - start);
    }

    /** Reports a launch that was refused or that failed, and returns the exit status. */
    int report(RuntimeException failure, Terminal terminal) {
        int status = Failures.report(failure, terminal);
        if (guess != null && mayComeFromRange(failure))
            terminal.err().println("note: " + guess.describe() + "; --global sets another");
        return status;
    }

    private boolean mayComeFromRange(RuntimeException failure) {
        // Only a size of group can make the runtime refuse a range.
        if (!(failure instanceof LaunchException fault)) return range.hasLocal();
        return fault.kind() != LaunchException.Kind.BUGS_FOUND
                || fault.findings().stream()
                        .map(Finding::kind)
                        .anyMatch(kind ->
                                kind == Finding.Kind.OUT_OF_BOUNDS
                                        || kind == Finding.Kind.IMAGE_MISUSE);
    }

    /** The first fields of a command's JSON object. */
    Map<String, Object> toJson() {
        var fields = new LinkedHashMap<String, Object>();
        fields.put("device", kernel.program().device().info().name());
        fields.put("kernel", kernel.name());
        fields.put(
                "global", IntStream.range(0, range.dimensions()).mapToObj(range::global).toList());
        return fields;
    }
}
