package dev.quern.cli.exec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.abi.Parameter;
import dev.quern.cli.data.DataException;
import dev.quern.cli.data.FileErrors;
import dev.quern.driver.record.SavedLaunch;
import dev.quern.driver.record.Tally;
import dev.quern.front.link.ObjectFile;
import dev.quern.runtime.Device;
import dev.quern.runtime.DeviceException;
import dev.quern.source.BuildException;
import dev.quern.source.Source;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a launch that the driver has saved into a folder with the command that repeats it. */
public final class CaptureFolder {
    private static final String COMMAND = "command.txt";
    private static final String SCRIPT = "run.sh";

    private final CaptureRequest request;
    private final Path records;
    private final List<String> notes = new ArrayList<>();

    private CaptureFolder(CaptureRequest request, Path records) {
        this.request = request;
        this.records = records;
    }

    /**
     * Writes the folder and says so, or says why not.
     *
     * @param records the driver's folder for this request
     * @return whether the launch was captured
     */
    public static boolean write(
            CaptureRequest request, Path records, Map<Tally.Key, Tally.Sum> sums, PrintWriter err) {
        String problem;
        try {
            if (!Files.exists(records)) throw new DataException(request.whyUnreached(sums));
            var capture = new CaptureFolder(request, records);
            Path folder = capture.write();
            err.printf(
                    "quern: captured %s; to repeat it: %s [profile|tune] [OPTIONS]%n",
                    request, quote(folder.resolve(SCRIPT).toString()));
            for (String note : capture.notes) err.println("quern: note: " + note);
            return true;
        } catch (DataException | DeviceException | BuildException e) {
            problem = e.getMessage();
        } catch (IOException e) {
            problem = FileErrors.describe(e);
        }
        err.println("quern: error: cannot capture " + request + ": " + problem);
        return false;
    }

    private Path write() throws IOException {
        Path refusal = records.resolve(SavedLaunch.REFUSAL);
        if (Files.exists(refusal)) throw new DataException(Files.readString(refusal));
        SavedLaunch launch = SavedLaunch.read(records);
        if (launch == null)
            throw new DataException("the program ended while its arguments were being saved");
        var arguments = new CapturedArguments(launch.arguments(), parameters(), records);
        SavedLaunch.Outcome outcome = SavedLaunch.Outcome.read(records);
        boolean toleratesReads = outcome != null && outcome.hasToleratedReads();
        for (String name : arguments.withLostStarts()) {
            String fact = "'" + name + "' points into the middle of shared virtual memory";
            if (toleratesReads)
                throw new DataException(fact + ", and the kernel reads out of bounds");
            notes.add(fact + "; the command fails if the kernel reaches back before it");
        }
        if (outcome == null)
            notes.add("the program ended during the launch, so there are no results to compare");
        else if (outcome.failure() != null)
            notes.add(
                    "the launch failed, so there are no results to compare: " + outcome.failure());

        Path folder = emptyFolder();
        var words = new ArrayList<>(List.of("quern", "run"));
        words.addAll(program(launch, folder));
        words.addAll(List.of("--kernel", request.kernel()));
        if (!launch.device().equals("cpu")) words.add("--device=" + launch.device());
        words.add(sizes("--global=", launch.global()));
        if (!launch.local().isEmpty()) words.add(sizes("--local=", launch.local()));
        if (launch.offset().stream().anyMatch(id -> id != 0))
            words.add(sizes("--offset=", launch.offset()));
        if (toleratesReads) words.add("--tolerate-reads");
        words.addAll(arguments.write(folder, outcome != null && outcome.failure() == null));
        writeCommand(words, folder);
        return folder;
    }

    private List<Parameter> parameters() throws IOException {
        return ObjectFile.read(
                        Source.decode(
                                SavedLaunch.BINARY,
                                Files.readAllBytes(records.resolve(SavedLaunch.BINARY))))
                .module()
                .kernels()
                .stream()
                .map(kernel -> kernel.kernelInfo())
                .filter(kernel -> kernel.name().equals(request.kernel()))
                .findFirst()
                .orElseThrow()
                .parameters();
    }

    private Path emptyFolder() throws IOException {
        if (!request.hasFiles()) return Files.createDirectories(request.folder());
        notes.add(
                "'"
                        + request.folder()
                        + "' gained files while the program ran, so the capture has a folder inside it");
        return Files.createTempDirectory(request.folder(), "capture-");
    }

    /** Writes the source if that builds to the same, or else the binary. Gives its words. */
    private List<String> program(SavedLaunch launch, Path folder) throws IOException {
        String why =
                "the program came from SPIR-V, from linking, or from a binary whose source Quern's cache lacks";
        SavedLaunch.Text text = launch.text();
        if (text != null) {
            var source = new CapturedSource(text);
            source.write(folder);
            if (!launch.hasChangedVariables() && standsAlone(source, launch.device(), folder))
                return Stream.concat(Stream.of(CapturedSource.FILE), source.options().stream())
                        .toList();
            why =
                    launch.hasChangedVariables()
                            ? "earlier launches had changed the program's variables"
                            : CapturedSource.FILE
                                    + " does not find the same headers once they are moved";
        }
        notes.add(why + ", so the command runs its IR, " + SavedLaunch.BINARY);
        Files.copy(records.resolve(SavedLaunch.BINARY), folder.resolve(SavedLaunch.BINARY));
        return List.of(SavedLaunch.BINARY);
    }

    private static boolean standsAlone(CapturedSource source, String deviceName, Path folder) {
        try (Device device = Device.open(deviceName)) {
            return source.standsAlone(folder, device);
        }
    }

    private static String sizes(String option, List<Long> sizes) {
        return sizes.stream().map(String::valueOf).collect(Collectors.joining(",", option, ""));
    }

    private static void writeCommand(List<String> words, Path folder) throws IOException {
        Files.writeString(
                folder.resolve(COMMAND),
                words.stream()
                        .map(CaptureFolder::quote)
                        .collect(Collectors.joining(" ", "", "\n")));
        try (InputStream script =
                Objects.requireNonNull(CaptureFolder.class.getResourceAsStream(SCRIPT))) {
            String text = new String(script.readAllBytes(), UTF_8);
            Files.writeString(
                    folder.resolve(SCRIPT), text.replace("@LAUNCHER@", quote(launcher())));
        }
        var _ = folder.resolve(SCRIPT).toFile().setExecutable(true, false);
    }

    /** This checkout's launcher, or this archive's. */
    private static String launcher() {
        Path root = Path.of(System.getProperty("quern.root", "")).toAbsolutePath();
        Path inArchive = root.resolve("bin/quern");
        return (Files.exists(inArchive) ? inArchive : root.resolve("quern")).toString();
    }

    /** A word as a POSIX shell must be given it. */
    private static String quote(String word) {
        return word.matches("[\\w.,:=/+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
