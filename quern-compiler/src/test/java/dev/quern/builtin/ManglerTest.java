package dev.quern.builtin;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.Clang;
import dev.quern.abi.AddressSpace;
import dev.quern.front.type.CType;
import dev.quern.front.type.OpaqueType;
import dev.quern.front.type.PointerType;
import dev.quern.front.type.ScalarType;
import dev.quern.options.Features;
import dev.quern.options.LanguageVersion;

import org.junit.jupiter.api.Test;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** clang picks a function of the same symbol for a call with an overload's parameter types. */
class ManglerTest {
    /** What clang expands itself, or declares only in its full header or with other types. */
    private static final Pattern NOT_COMPARED =
            Pattern.compile(
                    "__.*|intel_.*|(read|write)_image.*|get_image_num_mip_levels|printf|to_(global|local|private)|vloada_half|vstorea_half(_rt.)?");

    @Test
    void namedAddressSpaces() throws Exception {
        assertSameAsClang(LanguageVersion.CL1_2, "-cl-std=CL1.2");
    }

    @Test
    void genericAddressSpace() throws Exception {
        assertSameAsClang(LanguageVersion.CL2_0, "-cl-std=CL2.0");
    }

    private static void assertSameAsClang(LanguageVersion version, String option) throws Exception {
        List<Overload> sample = sample(version);
        assertTrue(sample.size() > 1000);
        var text = new StringBuilder("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
        for (int i = 0; i < sample.size(); i++) text.append(caller(sample.get(i), i));
        String ir =
                Clang.run(
                        Path.of("."),
                        text.toString(),
                        List.of(
                                option,
                                "-fno-caret-diagnostics",
                                "-fshow-overloads=best",
                                "-O0",
                                "-S",
                                "-emit-llvm"));
        var declared =
                Pattern.compile("(?m)^declare.*@(\\w+)")
                        .matcher(ir)
                        .results()
                        .map(match -> match.group(1))
                        .toList();
        assertEquals(
                List.of(),
                sample.stream()
                        .map(Overload::mangledName)
                        .filter(name -> !declared.contains(name))
                        .toList());
    }

    private static List<Overload> sample(LanguageVersion version) {
        var builtins = new Builtins(Features.ALL, version, false);
        var random = new Random(1);
        var sample = new ArrayList<Overload>();
        for (String name : builtins.names()) {
            if (NOT_COMPARED.matcher(name).matches()) continue;
            // clang has most sub-group extensions only from OpenCL C 2.0 on.
            if (version.number() < 200 && name.contains("sub_group")) continue;
            List<Overload> overloads =
                    builtins.overloads(name).stream()
                            .filter(overload -> !overload.toString().contains("read_write"))
                            .toList();
            // Where a builtin takes generic pointers, clang has no other form.
            List<Overload> generic = overloads.stream().filter(ManglerTest::takesGeneric).toList();
            if (!generic.isEmpty()) overloads = generic;
            int draws = name.startsWith("convert_") ? 1 : 4;
            for (int i = 0; i < draws; i++)
                sample.add(overloads.get(random.nextInt(overloads.size())));
        }
        List<CType> imageRead =
                List.of(
                        builtins.overloads("get_image_depth").getFirst().parameters().getFirst(),
                        OpaqueType.SAMPLER,
                        ScalarType.FLOAT.withLanes(4));
        sample.add(builtins.exactly("read_imagef", imageRead));
        return sample;
    }

    private static boolean takesGeneric(Overload overload) {
        return overload.parameters().stream()
                .anyMatch(type ->
                        type instanceof PointerType pointer
                                && pointer.space() == AddressSpace.GENERIC);
    }

    private static String caller(Overload overload, int number) {
        var parameters = new StringJoiner(", ");
        var arguments = new StringJoiner(", ");
        int index = 0;
        for (CType type : overload.parameters()) {
            parameters.add(type + " a" + index);
            arguments.add("a" + index++);
        }
        return "void f%d(%s) { %s(%s); }\n"
                .formatted(number, parameters, overload.name(), arguments);
    }
}
