package dev.quern.cli.testfile;

import dev.quern.cli.data.DataException;
import dev.quern.cli.data.Numbers;
import dev.quern.cli.host.Host;
import dev.quern.cli.testfile.Description.Section;
import dev.quern.options.BuildOptions;
import dev.quern.source.BuildException;
import dev.quern.source.Source;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A program, how to build it, what it needs of a device, and the launches that check it. */
record TestFile(
        Source source,
        List<String> options,
        boolean mustNotBuild,
        Needs needs,
        List<TestCase> cases) {
    static final String DESCRIPTION_ONLY = ".program_test";
    private static final String OPEN = "/*!";
    private static final String CLOSE = "!*/";
    private static final int NEWEST_VERSION = 30;

    /** The conditions under which a file is run and not skipped. */
    record Needs(int version, List<String> extensions, boolean images, Pattern deviceName) {
        /** What a device lacks, or null if it can run the file. */
        @Nullable String unmetBy(Host.Traits device) {
            if (version > NEWEST_VERSION) return "needs OpenCL C " + dotted(version);
            for (String extension : extensions) {
                if (!device.extensions().contains(extension)) return "needs " + extension;
            }
            if (images && !device.hasImages()) return "needs images";
            if (!deviceName.matcher(device.name()).find())
                return "needs a device named " + deviceName;
            return null;
        }
    }

    /**
     * Reads a {@code .program_test} file, or a source with a description in a comment.
     *
     * @throws DataException if the description is malformed
     */
    static TestFile read(Path path) throws IOException {
        Source file = Source.read(path);
        Description description = describe(file);
        Section config = description.config();
        Path program = config.get("program_source_file", name -> sibling(path, name), path);
        if (program.equals(path) && isDescriptionOnly(file)) {
            throw new DataException("[config] names no program_source_file");
        }
        return new TestFile(
                program.equals(path) ? file : Source.read(program),
                options(config),
                config.get("expect_build_fail", Words::parseFlag, false),
                needs(config),
                description.tests().stream().map(test -> TestCase.of(test, config)).toList());
    }

    private static boolean isDescriptionOnly(Source file) {
        return file.name().toLowerCase(Locale.ROOT).endsWith(DESCRIPTION_ONLY);
    }

    private static Path sibling(Path file, String name) {
        try {
            return name.isEmpty() ? file : file.resolveSibling(name);
        } catch (InvalidPathException e) {
            throw new DataException("not a file name: " + e.getReason());
        }
    }

    private static Description describe(Source file) {
        String text = file.text();
        if (isDescriptionOnly(file)) return Description.parse(text, 1);
        int start = text.indexOf(OPEN);
        int end = start < 0 ? -1 : text.indexOf(CLOSE, start + OPEN.length());
        if (end < 0) throw new DataException("no description between " + OPEN + " and " + CLOSE);
        return Description.parse(text.substring(start + OPEN.length(), end), file.line(start));
    }

    private static List<String> options(Section config) {
        var options = new ArrayList<>(config.get("build_options", TestFile::split, List.of()));
        int cap = config.get("clc_version_max", TestFile::version, NEWEST_VERSION);
        if (cap < NEWEST_VERSION && options.stream().noneMatch(o -> o.startsWith("-cl-std="))) {
            options.add("-cl-std=CL" + dotted(cap));
        }
        return options;
    }

    private static List<String> split(String options) {
        try {
            return BuildOptions.split(options);
        } catch (BuildException e) {
            throw new DataException(e.diagnostics().getFirst().message());
        }
    }

    private static Needs needs(Section config) {
        return new Needs(
                config.get("clc_version_min", TestFile::version, 10),
                Words.split(config.text("require_device_extensions", "")),
                config.get("need_image_support", Words::parseFlag, false),
                config.get("device_regex", TestFile::pattern, pattern("")));
    }

    private static Pattern pattern(String regex) {
        try {
            return Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new DataException("bad device_regex: " + e.getDescription());
        }
    }

    private static int version(String text) {
        return (int) Numbers.parseCount(text, 99);
    }

    private static String dotted(int version) {
        return version / 10 + "." + version % 10;
    }
}
