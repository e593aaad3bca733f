package dev.quern.cli.exec;

import dev.quern.driver.record.SavedLaunch;
import dev.quern.options.BuildOptions;
import dev.quern.runtime.Device;
import dev.quern.source.BuildException;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A program's OpenCL C in a capture's folder, with its headers under {@code include}. */
final class CapturedSource {
    static final String FILE = "source.cl";
    private static final String INCLUDE = "include";
    private static final Pattern ABSOLUTE_INCLUDE =
            Pattern.compile("(#\\s*include\\s*[\"<])(/[^\">\\n]*)");

    private final SavedLaunch.Text text;
    private final Path workingDirectory;

    /** The include directories that led to a header, as the program spelled them. */
    private final List<String> directories = new ArrayList<>();

    /** What {@code include} stands for. The tree below it keeps its shape. */
    private Path root;

    CapturedSource(SavedLaunch.Text text) {
        this.text = text;
        workingDirectory = Path.of(text.workingDirectory());
        Set<String> paths = text.includes().keySet();
        for (String directory : text.directories()) {
            if (paths.stream().anyMatch(path -> isUnder(path, directory)))
                directories.add(directory);
        }
        // A quoted name is sought in the working directory first, since the source has no folder.
        if (paths.stream()
                .anyMatch(path ->
                        !path.startsWith("/")
                                && directories.stream().noneMatch(each -> isUnder(path, each))))
            directories.addFirst(".");
        List<Path> folders =
                Stream.concat(directories.stream(), paths.stream().map(path -> path + "/.."))
                        .map(this::absolute)
                        .toList();
        root = folders.isEmpty() ? workingDirectory : folders.getFirst();
        for (Path folder : folders) {
            while (!folder.startsWith(root)) root = Objects.requireNonNull(root.getParent());
        }
    }

    private static boolean isUnder(String path, String directory) {
        return path.startsWith(directory.endsWith("/") ? directory : directory + "/");
    }

    private Path absolute(String path) {
        return workingDirectory.resolve(path).normalize();
    }

    private Path moved(String path) {
        return Path.of(INCLUDE).resolve(root.relativize(absolute(path)));
    }

    /** A text whose directives name the copies of the headers that it gave by absolute paths. */
    private String relocated(String source) {
        return ABSOLUTE_INCLUDE
                .matcher(source)
                .replaceAll(directive -> {
                    String path = String.valueOf(directive.group(2));
                    return text.includes().containsKey(path)
                            ? "$1" + Matcher.quoteReplacement(moved(path).toString())
                            : "$0";
                });
    }

    /** The build options, for a command that runs in the folder. */
    List<String> options() {
        var words = new ArrayList<>(text.options());
        directories.stream()
                .map(directory -> "-I" + moved(directory))
                .distinct()
                .forEach(words::add);
        return words;
    }

    void write(Path folder) throws IOException {
        Files.writeString(folder.resolve(FILE), relocated(text.source()));
        for (String directory : directories)
            Files.createDirectories(folder.resolve(moved(directory)));
        for (var header : text.includes().entrySet()) {
            Path file = folder.resolve(moved(header.getKey()));
            Files.createDirectories(Objects.requireNonNull(file.getParent()));
            Files.writeString(file, relocated(header.getValue()));
        }
    }

    /** Whether it builds from the folder alone, and reads just the texts that it read before. */
    boolean standsAlone(Path folder, Device device) {
        var found = new LinkedHashSet<String>();
        IncludeResolver files = IncludeResolver.files(folder);
        IncludeResolver inside =
                path -> {
                    if (Path.of(path).isAbsolute() || Path.of(path).normalize().startsWith(".."))
                        return null;
                    Source source = files.find(path);
                    if (source != null) found.add(source.text());
                    return source;
                };
        try {
            device.build(
                            List.of(Source.of(FILE, relocated(text.source()))),
                            BuildOptions.parse(options()),
                            inside)
                    .close();
        } catch (BuildException _) {
            return false;
        }
        return List.copyOf(found)
                .equals(text.includes().values().stream().map(this::relocated).distinct().toList());
    }
}
