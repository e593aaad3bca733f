package dev.quern.builtin;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.builtin.table.Builtins;
import dev.quern.builtin.type.CType;
import dev.quern.options.Features;
import dev.quern.testing.Corpus;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names agree with clang's, and read back. */
class ManglerTest {
    /** Clang's full header has these only where their macros are defined. */
    private static final List<String> FULL_HEADER =
            Stream.concat(
                            Stream.of("-cl-no-stdinc", "-include", "opencl-c.h"),
                            Stream.of(
                                            "cl_intel_media_block_io",
                                            "cl_intel_subgroups_char",
                                            "cl_intel_subgroups_long")
                                    .map(name -> "-D" + name))
                    .toList();

    private static List<Overload> overloads(int pointerBits) {
        Builtins builtins = Builtins.all(Features.ALL.withPointerBits(pointerBits));
        return builtins.names().stream()
                .distinct()
                .flatMap(name -> builtins.overloads(name).stream())
                .filter(overload -> !overload.name().startsWith("__") && !overload.variadic())
                .toList();
    }

    @Test
    void everyNameDemanglesToItsOverload() {
        for (Overload overload : overloads(64)) {
            Signature signature = Signature.of(overload.mangledName());
            assertEquals(overload.toString(), overload.result() + " " + signature);
            assertTrue(signature.names(overload));
        }
    }

    /**
     * A call with an overload's own types gets clang's symbol for it. Where clang has no such
     * overload, it refuses the call or converts the arguments for another.
     */
    @ParameterizedTest
    @CsvSource({"spir64, CL1.2, false", "spir, CL3.0, false", "spir64, CL2.0, true"})
    void namesAreClangs(String target, String version, boolean fullHeader) {
        var overloads =
                new ArrayList<>(Corpus.sample(overloads(target.equals("spir") ? 32 : 64), 1500));
        int asked = overloads.size();
        List<Object> flags = new ArrayList<>(List.of("-target", target, "-cl-std=" + version));
        if (fullHeader) flags.addAll(FULL_HEADER);
        var refused = new HashSet<Overload>();
        String errors = clang(flags, "-fsyntax-only", overloads).err();
        for (Matcher m = Pattern.compile("<stdin>:(\\d+):\\d+: error").matcher(errors);
                m.find(); ) {
            refused.add(overloads.get(Integer.parseInt(m.group(1)) - 1));
        }
        overloads.removeAll(refused);
        String ir = clang(flags, "-emit-llvm", overloads).output();
        Builtins builtins =
                Builtins.all(Features.ALL.withPointerBits(target.equals("spir") ? 32 : 64));
        int same = 0;
        var unknown = new TreeSet<String>();
        for (String function : ir.split("\ndefine ", -1)) {
            Matcher m = Pattern.compile("(?s)@f(\\d+)\\(.*? call [^@]*@(_Z\\w+)").matcher(function);
            if (!m.find()) continue;
            Overload overload = overloads.get(Integer.parseInt(m.group(1)));
            String symbol = m.group(2);
            if (Signature.of(symbol).names(overload)) assertEquals(symbol, overload.mangledName());
            if (symbol.equals(overload.mangledName())) same++;
            else if (builtins.forSymbol(symbol) == null) unknown.add(symbol);
        }
        System.out.println(
                target
                        + " "
                        + version
                        + ": "
                        + same
                        + " of "
                        + asked
                        + " overloads are clang's too");
        assertEquals(Set.of(), unknown);
        assertTrue(same > 0.6 * asked, same + " of " + asked);
    }

    private static Tool.Result clang(List<Object> flags, String action, List<Overload> overloads) {
        var text = new StringBuilder("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#line 1\n");
        for (int i = 0; i < overloads.size(); i++) {
            var parameters = new StringJoiner(", ");
            var arguments = new StringJoiner(", ");
            int index = 0;
            for (CType type : overloads.get(i).parameters()) {
                parameters.add(type + " a" + index);
                arguments.add("a" + index++);
            }
            text.append(
                    "void f%d(%s) { %s(%s); }\n"
                            .formatted(i, parameters, overloads.get(i).name(), arguments));
        }
        return Tool.of(
                        "clang-19",
                        flags,
                        "-w",
                        "-O0",
                        "-ferror-limit=0",
                        "-fno-caret-diagnostics",
                        "-fshow-overloads=best",
                        "-fno-spell-checking",
                        action,
                        "-S",
                        "-x",
                        "cl",
                        "-o",
                        "-",
                        "-")
                .input(text.toString())
                .run();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    _Z6vload4mPKU3AS2f                                   | vload4(ulong, constant const float *)
                    _Z10atomic_addPVU3AS1ii                              | atomic_add(global volatile int *, int)
                    _Z10atomic_addPU8CLglobalVii                         | atomic_add(global volatile int *, int)
                    _Z11read_imagef16ocl_image2darray11ocl_samplerDv4_f  | read_imagef(image2d_array_t, sampler_t, float4)
                    _Z12write_imagei17ocl_image1dbufferiDv4_i            | write_imagei(image1d_buffer_t, int, int4)
                    _Z2f2PU3AS1iS0_S0_Dv2_fS1_Pi                         | f2(global int *, global int *, global int *, float2, float2, private int *)
                    _Z1fPfS0_PPU3AS3Kc                                   | f(private float *, private float *, local const char * private *)
                    _Z1f12ocl_clkevent9ocl_queue13ocl_reserveid.1        | f(clk_event_t, queue_t, reserve_id_t)
                    _Z6printfPU3AS2Kcz                                   | printf(constant const char *, ...)
                    _ZNU3AS4K1VIfEplERU3AS4KS0_                          | V<float>::operator+(const V<float> &)
                    _ZNU3AS41n1VILi3EEC2Ef                               | n::V<3>::V(float)
                    _Z3sumIDv4_fET_PU3AS1S1_i                            | sum<float4>(global float4 *, int)
                    _ZZ1kENU3AS4KUliE_clEi                               | k::{lambda(int)}::operator()(int)
                    _Z3fmaDv4_fS0_                                       | null
                    _Z99999999999f                                       | null
                    sin                                                  | null
                    """)
    void demangles(String symbol, String signature) {
        assertEquals(signature, String.valueOf(Signature.of(symbol)));
    }

    @Test
    void anyTextGivesASignatureOrNone() {
        var random = new Random(1);
        String pieces = "S_ S0_ P N E I T_ 1a Dv4_ f U3AS1 K L Z C1 Ul _ A3_ J St pl 9";
        String[] words = pieces.split(" ", -1);
        int read = 0;
        for (int i = 0; i < 20_000; i++) {
            var symbol = new StringBuilder("_Z");
            for (int n = random.nextInt(9); n > 0; n--)
                symbol.append(words[random.nextInt(words.length)]);
            if (Signature.of(symbol.toString()) != null) read++;
        }
        assertTrue(read > 0);
        assertNull(Signature.of("_Z1f" + "P".repeat(100_000) + "i"));
    }
}
