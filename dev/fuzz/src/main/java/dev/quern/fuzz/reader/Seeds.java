package dev.quern.fuzz.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.fuzz.kernel.KernelGenerator;
import dev.quern.source.BuildException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The inputs and words that a search starts from, all taken from the project's own files. */
final class Seeds {
    /** The longest input. Short ones are quick, and a change to one is likelier to matter. */
    static final int LONGEST = 8192;

    private static final int GENERATED_KERNELS = 10;
    private static final Pattern DESCRIPTION = Pattern.compile("/\\*!.*?!\\*/", Pattern.DOTALL);
    private static final Pattern WORD = Pattern.compile("[A-Za-z_][\\w.]{2,40}");
    private static final Pattern QUOTED = Pattern.compile("(?<=`)[^` ][^`\n]{0,40}(?=`)");

    private final Path root;

    Seeds(Path root) {
        this.root = root;
    }

    List<byte[]> inputs(Reader reader) throws IOException {
        var inputs = new ArrayList<byte[]>();
        switch (reader) {
            case OPENCL -> programs().forEach(text -> inputs.add(text.getBytes(UTF_8)));
            case LLVM -> {
                inputs.addAll(compiled(Target.llvm()));
                inputs.addAll(files(".ll"));
            }
            case SPIRV -> inputs.addAll(compiled(Target.opencl()));
            case REFLECTION -> inputs.addAll(compiled(Target.vulkan()));
            case NPY -> inputs.addAll(files(".npy"));
            case TEST_FILE -> {
                for (byte[] file : files(".cl")) {
                    DESCRIPTION
                            .matcher(new String(file, UTF_8))
                            .results()
                            .forEach(found -> inputs.add(found.group().getBytes(UTF_8)));
                }
            }
        }
        return inputs;
    }

    /** The lines of a libFuzzer dictionary: the words of the inputs, and of the reader's manual. */
    List<String> dictionary(Reader reader, List<byte[]> inputs) throws IOException {
        var words = new TreeSet<String>();
        for (byte[] input : inputs) words.addAll(matches(WORD, new String(input, UTF_8)));
        words.addAll(matches(QUOTED, Files.readString(root.resolve(reader.manual))));
        HexFormat escapes = HexFormat.of().withPrefix("\\x");
        return words.stream()
                .map(word -> '"' + escapes.formatHex(word.getBytes(UTF_8)) + '"')
                .toList();
    }

    private static List<String> matches(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(MatchResult::group).toList();
    }

    private List<String> programs() throws IOException {
        var programs = new ArrayList<String>();
        String checks = Files.readString(root.resolve("tests/language/check.h"));
        for (byte[] file : files(".cl")) {
            String program = DESCRIPTION.matcher(new String(file, UTF_8)).replaceFirst("");
            programs.add(program.replace("#include \"check.h\"", checks));
        }
        for (int seed = 0; seed < GENERATED_KERNELS; seed++) {
            programs.add(KernelGenerator.generate(seed).source());
        }
        return programs;
    }

    private List<byte[]> compiled(Target target) throws IOException {
        var modules = new ArrayList<byte[]>();
        for (String program : programs()) {
            if (program.length() > LONGEST / 4) continue;
            try {
                modules.add(Quern.compile(program, target).bytes());
            } catch (BuildException _) {
                // It needs options, headers or features that it is not given here.
            }
        }
        return modules;
    }

    private List<byte[]> files(String ending) throws IOException {
        var contents = new ArrayList<byte[]>();
        for (String folder :
                List.of("tests", "examples", "quern-cli/src/test", "quern-compiler/src/test")) {
            try (Stream<Path> paths = Files.walk(root.resolve(folder))) {
                for (Path path :
                        paths.filter(p -> p.toString().endsWith(ending)).sorted().toList()) {
                    contents.add(Files.readAllBytes(path));
                }
            }
        }
        return contents;
    }
}
