package dev.quern.cli;

import dev.quern.cli.data.OutputFiles;
import dev.quern.cli.exec.CaptureFolder;
import dev.quern.cli.exec.CaptureRequest;
import dev.quern.cli.exec.ProfileTable;
import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.UsageException;
import dev.quern.driver.record.SavedLaunch;
import dev.quern.driver.record.Tally;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The help and the checks of {@code quern exec}. The launcher runs the program itself, which saves
 * a JVM, and comes here only with a line that it cannot take, with a device or a capture that it
 * cannot check, or for the report on what the driver has recorded.
 */
final class ExecCommand extends Subcommand {
    /** The launcher's first word after the program has ended, with the folder of the records. */
    private static final String REPORT = "--report-on=";

    private final Option device =
            syntax.value(
                            "--device",
                            "NAME",
                            "Offer only this device: cpu, vulkan or debug. It may be repeated.")
                    .suggesting("cpu", "vulkan", "debug");
    private final Option profile;
    private final Option trace;
    private final Option capture;
    private final Option dryRun;
    private @Nullable Path records;

    ExecCommand() {
        super("-- COMMAND...", "Runs a program with Quern as its only OpenCL platform.");
        syntax.flag("--as-gpu", "Report the device as a GPU, for programs that take nothing else.");
        syntax.flag(
                "--strict", "Fail a command that reads out of bounds, as one that writes does.");
        profile = syntax.flag("--profile", "End with a table of kernels, builds and copies.");
        trace = syntax.value("--trace", "FILE", "Write a timeline that Perfetto opens.");
        capture =
                syntax.value(
                        "--capture",
                        "KERNEL[:N]=FOLDER",
                        "Save a kernel's first launch, or its Nth, for 'quern run'. It may be repeated.");
        dryRun = syntax.flag("--dry-run", "Check the options and the devices, and run nothing.");
        syntax.footer(
                """
                The exit status is the program's. It is 1 if the debug device found bugs or a
                capture failed, 126 if the program cannot run, and 127 if there is no such program.
                """);
    }

    /** The program's own options start at its name, even without {@code --}. */
    @Override
    List<String> claim(List<String> words) {
        if (!words.isEmpty() && words.getFirst().startsWith(REPORT)) {
            records = Path.of(words.getFirst().substring(REPORT.length()));
            return words.subList(1, words.size());
        }
        var marked = new ArrayList<>(words);
        for (int i = 0; i < words.size() && !words.get(i).equals("--"); i++) {
            boolean isValue = i > 0 && syntax.expectsValue(words.get(i - 1));
            if (isValue || words.get(i).startsWith("-")) continue;
            marked.add(i, "--");
            break;
        }
        return marked;
    }

    @Override
    int run(Terminal terminal) throws IOException {
        List<CaptureRequest> captures = CaptureRequest.parse(capture.texts());
        if (records != null) return report(records, captures, terminal.err());
        if (syntax.operands().isEmpty())
            throw new UsageException("missing COMMAND, as in 'quern exec -- clinfo'");
        for (String names : device.texts()) {
            for (String name : names.split(";", -1)) DeviceChoice.open(name).close();
        }
        for (CaptureRequest request : captures) request.requireUsable();
        if (trace.text("-").isEmpty()) throw new UsageException("--trace needs FILE");
        if (trace.isSet()) OutputFiles.requireWritable(Path.of(trace.text("")));
        if (!dryRun.isSet()) throw DriverCommand.unsupported();
        return Exit.SUCCESS;
    }

    private int report(Path folder, List<CaptureRequest> captures, PrintWriter err)
            throws IOException {
        Map<Tally.Key, Tally.Sum> sums = Tally.read(folder);
        boolean isWhole = true;
        for (int i = 0; i < captures.size(); i++)
            isWhole &=
                    CaptureFolder.write(captures.get(i), SavedLaunch.folder(folder, i), sums, err);
        if (profile.isSet()) ProfileTable.print(sums, err);
        return isWhole ? Exit.SUCCESS : Exit.FAULT;
    }
}
