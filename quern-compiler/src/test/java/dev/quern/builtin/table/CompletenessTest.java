package dev.quern.builtin.table;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.builtin.Mangler;
import dev.quern.compiler.Compiler;
import dev.quern.options.Features;
import dev.quern.options.LanguageVersion;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Quern has whatever clang's full header declares for the features that Quern claims. */
class CompletenessTest {
    private static final String HEADER = "#include <opencl-c.h>\n";

    private static String clang(LanguageVersion version, String text, String... options) {
        var command =
                new ArrayList<>(
                        List.of(
                                "clang-19",
                                "-target",
                                "spir64",
                                "-w",
                                "-x",
                                "cl",
                                "-cl-no-stdinc"));
        command.add("-cl-std=" + version.name().replace('_', '.'));
        command.addAll(List.of(options));
        command.add("-");
        return Tool.of(command.toArray()).input(text).run().output();
    }

    /** The extension and feature macros that the header tests. */
    private static Set<String> featureMacros() {
        String text = clang(LanguageVersion.CL3_0, HEADER, "-E", "-frewrite-includes");
        var names = new TreeSet<String>();
        Pattern.compile("\\b(cl_(khr|ext|intel|amd|arm)_|__opencl_c_)\\w+")
                .matcher(text)
                .results()
                .forEach(match -> names.add(match.group()));
        return names;
    }

    /** The symbols that the header declares when exactly Quern's macros are defined. */
    private static List<String> declaredSymbols(LanguageVersion version) {
        var header = new StringBuilder("#include <opencl-c-base.h>\n");
        for (String macro : featureMacros()) {
            header.append("#undef " + macro + "\n");
            boolean has =
                    Features.ALL.has(macro)
                            || macro.equals("__opencl_c_named_address_space_builtins");
            boolean applies =
                    version.number() >= 200
                            || !macro.startsWith("__opencl_c_")
                            || macro.matches("__opencl_c_(images|named.*|int64|fp64)");
            if (has && applies) header.append("#define " + macro + " 1\n");
        }
        String tree = clang(version, header + HEADER, "-fsyntax-only", "-Xclang", "-ast-dump=json");
        return Pattern.compile("\"mangledName\": \"(_Z\\w+)")
                .matcher(tree)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    @ParameterizedTest
    @EnumSource(names = {"CL1_2", "CL3_0"})
    void everyDeclarationIsInTheTable(LanguageVersion version) {
        List<String> symbols = declaredSymbols(version);
        assertTrue(symbols.size() > 10_000);
        var builtins = new Builtins(Features.ALL, version, false);
        var missing = new TreeMap<String, String>();
        for (String symbol : symbols) {
            // The header takes read_only images for these writes, against the specification.
            if (symbol.matches(".*block_write_ui.*image2d_ro.*")) continue;
            // Source reaches the atomics that mix intptr_t and uintptr_t by a conversion.
            Builtins table =
                    symbol.matches(".*U7_Atomic(ml|lm).*") ? Builtins.all(Features.ALL) : builtins;
            if (table.forSymbol(symbol) == null)
                missing.putIfAbsent(Mangler.baseName(symbol), symbol);
        }
        assertEquals("", String.join("\n", missing.values()));
    }

    @Test
    void aMacroIsDefinedExactlyWhereItsFeatureIs() {
        Set<String> macros = featureMacros();
        macros.addAll(Features.ALL.extensions());
        macros.addAll(Features.ALL.languageFeatures());
        Features few =
                Features.ALL
                        .withoutDouble()
                        .without(
                                "cl_khr_fp16",
                                "cl_khr_subgroup_ballot",
                                "__opencl_c_generic_address_space");
        for (Features features : List.of(Features.ALL, few)) {
            var text = new StringBuilder();
            for (String macro : macros) {
                text.append(
                        "#if defined(%s) != %d\n#warning %1$s\n#endif\n"
                                .formatted(macro, features.has(macro) ? 1 : 0));
            }
            assertEquals(
                    List.of(),
                    new Compiler(features).compile(text.toString(), "-cl-std=CL3.0").warnings());
        }
    }
}
