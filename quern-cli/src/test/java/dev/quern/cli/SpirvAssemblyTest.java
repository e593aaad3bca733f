package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.source.BuildException;
import dev.quern.source.Source;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** What SPIR-V allows, but compilers of OpenCL C seldom write. */
class SpirvAssemblyTest {
    /** The holes are for annotations, definitions, and code that leaves an int in {@code %r}. */
    private static final String MODULE =
            """
            OpCapability Addresses; OpCapability Kernel; OpCapability Int64; OpCapability Linkage
            %std = OpExtInstImport "OpenCL.std"
            OpMemoryModel Physical64 OpenCL
            OpEntryPoint Kernel %k "k"
            ANNOTATIONS
            OpDecorate %id BuiltIn GlobalInvocationId
            %void = OpTypeVoid; %bool = OpTypeBool; %char = OpTypeInt 8 0; %int = OpTypeInt 32 0
            %long = OpTypeInt 64 0; %float = OpTypeFloat 32
            %int2 = OpTypeVector %int 2; %int4 = OpTypeVector %int 4; %long3 = OpTypeVector %long 3
            %pair = OpTypeStruct %int %int
            %global = OpTypePointer CrossWorkgroup %int; %input = OpTypePointer Input %long3
            %zero = OpConstant %int 0; %one = OpConstant %int 1; %three = OpConstant %int 3
            %seven = OpConstant %int 7; %minus7 = OpConstant %int 0xFFFFFFF9
            %id = OpVariable %input Input
            DEFINITIONS
            %signature = OpTypeFunction %void %global
            %k = OpFunction %void None %signature; %out = OpFunctionParameter %global; %entry = OpLabel
            CODE
            OpStore %out %r; OpReturn; OpFunctionEnd
            """;

    @AutoClose private final Device device = Device.open("debug");

    @TempDir Path folder;

    private Source assembled(String text) throws IOException {
        Path file = folder.resolve("a.spv");
        Tool.of("spirv-as", "--target-env", "spv1.4", "-", "-o", file)
                .input(text.replace(';', '\n'))
                .run()
                .output();
        return Source.ofSpirv("a.spv", Files.readAllBytes(file));
    }

    private Source module(String annotations, String definitions, String code) throws IOException {
        return assembled(
                MODULE.replace("ANNOTATIONS", annotations)
                        .replace("DEFINITIONS", definitions)
                        .replace("CODE", code));
    }

    private int run(Source module) {
        try (Program program = device.build(List.of(module), "");
                Buffer out = device.buffer(new int[] {5, 6})) {
            program.kernel("k").run(Range.of(1), out);
            return out.toIntArray()[0];
        }
    }

    private void assertRefused(Source module, String phrase) {
        String log =
                assertThrows(BuildException.class, () -> device.build(List.of(module), ""))
                        .getMessage();
        assertTrue(log.contains(phrase), log);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    2 | %r = OpSMod %int %minus7 %three
                    -1 | %r = OpSRem %int %minus7 %three
                    0 | %r = OpSMod %int %seven %minus7
                    2 | %x = OpConvertSToF %float %minus7; %y = OpConvertSToF %float %three; %m = OpFMod %float %x %y; %r = OpConvertFToS %int %m
                    1 | %s = OpIAddCarry %pair %minus7 %seven; %r = OpCompositeExtract %int %s 1
                    1 | %s = OpISubBorrow %pair %three %seven; %r = OpCompositeExtract %int %s 1
                    -1 | %s = OpSMulExtended %pair %minus7 %seven; %r = OpCompositeExtract %int %s 1
                    6 | %s = OpUMulExtended %pair %minus7 %seven; %r = OpCompositeExtract %int %s 1
                    56 | %n = OpUConvert %long %three; %r = OpShiftLeftLogical %int %seven %n
                    30 | %n = OpBitCount %char %minus7; %r = OpUConvert %int %n
                    -4 | %r = OpBitFieldSExtract %int %minus7 %one %three
                    -536870912 | %r = OpBitReverse %int %seven
                    -49 | %r = OpSDot %int %minus7 %seven PackedVectorFormat4x8Bit
                    1746 | %r = OpUDotAccSat %int %minus7 %seven %three PackedVectorFormat4x8Bit
                    255 | %n = OpSatConvertUToS %char %minus7; %m = OpUConvert %int %n; %d = OpIAdd %int %m %m; %r = OpIAdd %int %d %one
                    7 | %a = OpCompositeConstruct %int2 %one %three; %b = OpCompositeConstruct %int4 %a %seven %zero; %c = OpVectorShuffle %int2 %a %b 0xFFFFFFFF 4; %r = OpVectorExtractDynamic %int %c %one
                    0 | %v = OpCompositeConstruct %int2 %minus7 %one; %b = OpAll %bool %v; %r = OpSelect %int %b %one %zero
                    4 | %r = OpSizeOf %int %out
                    1 | %p = OpPtrAccessChain %global %out %one; %r = OpPtrDiff %int %p %out
                    6 | %p = OpPtrAccessChain %global %out %one; %v = OpBitcast %int2 %p; %q = OpBitcast %global %v; %r = OpLoad %int %q
                    6 | %p = OpPtrAccessChain %global %out %one; OpCopyMemory %out %p Aligned 4 Volatile; %r = OpLoad %int %out
                    5 | %r = OpAtomicCompareExchange %int %out %one %zero %zero %seven %three
                    3 | OpBranch %first; %second = OpLabel; %r = OpCopyObject %int %v; OpBranch %end; %first = OpLabel; %v = OpCopyObject %int %three; OpBranch %second; %end = OpLabel
                    7 | %n = OpSConvert %long %minus7; OpSwitch %n %end 0xFFFFFFFFFFFFFFF9 %hit; %dead = OpLabel; OpBranch %end; %hit = OpLabel; OpBranch %end; %end = OpLabel; %r = OpPhi %int %one %entry %seven %hit %three %dead
                    """)
    void anInstructionGivesItsResult(int expected, String code) throws IOException {
        assertEquals(expected, run(module("", "", code)));
    }

    @Test
    void aBuiltInVariableHasAnAddress() throws IOException {
        Source module =
                module(
                        "",
                        "%lane = OpTypePointer Input %long",
                        "%p = OpInBoundsAccessChain %lane %id %one; %y = OpLoad %long %p; %r = OpUConvert %int %y");
        try (Program program = device.build(List.of(module), "");
                Buffer out = device.buffer(new int[1])) {
            program.kernel("k").run(Range.of(1, 1).withOffset(2, 9), out);
            assertArrayEquals(new int[] {9}, out.toIntArray());
        }
    }

    @Test
    void specializationReachesLengthsInitialValuesAndGroupSizes() throws IOException {
        Source module =
                module(
                        "OpExecutionModeId %k LocalSizeId %n %one %one; OpDecorate %n SpecId 4; OpDecorate %on SpecId 9",
                        """
                        %n = OpSpecConstant %int 1; %on = OpSpecConstantFalse %bool
                        %length = OpSpecConstantOp %int IMul %n %three
                        %first = OpSpecConstantOp %int Select %on %seven %length
                        %array = OpTypeArray %int %length; %whole = OpTypePointer CrossWorkgroup %array
                        %table = OpVariable %whole CrossWorkgroup; %start = OpVariable %global CrossWorkgroup %first
                        """,
                        "%size = OpSizeOf %int %table; %x = OpLoad %int %start; %r = OpIAdd %int %size %x");
        assertEquals(12 + 3, run(module));
        assertEquals(12 + 7, run(module.specialized(9, 1)));
        try (Program program = device.build(List.of(module.specialized(4, 2)), "");
                Buffer out = device.buffer(new int[1])) {
            Kernel kernel = program.kernel("k");
            assertEquals(List.of(2, 1, 1), kernel.info().requiredGroupSize());
            kernel.run(Range.of(2), out);
            assertArrayEquals(new int[] {24 + 6}, out.toIntArray());
        }
        assertRefused(module.specialized(5, 0), "a.spv has no specialization constant 5");
    }

    @Test
    void aGroupOfDecorationsPacksAStruct() throws IOException {
        String annotations =
                "OpDecorate %group CPacked; %group = OpDecorationGroup; OpGroupDecorate %group %packed";
        String types =
                "%packed = OpTypeStruct %char %int; %pointer = OpTypePointer CrossWorkgroup %packed";
        String code =
                "%p = OpBitcast %pointer %out; %q = OpAccessChain %global %p %one; %r = OpLoad %int %q";
        assertEquals(6 << 24, run(module(annotations, types, code)));
        assertEquals(6, run(module("", types, code)));
    }

    @Test
    void aConstantAddressThatGivesBytesIsOffsetInBytes() throws IOException {
        String definitions =
                """
                %both = OpConstantComposite %pair %three %seven; %whole = OpTypePointer CrossWorkgroup %pair
                %cell = OpVariable %whole CrossWorkgroup %both; %bytes = OpTypePointer CrossWorkgroup %char
                %four = OpConstant %long 4; %p = OpSpecConstantOp %bytes PtrAccessChain %cell %four
                """;
        assertEquals(
                7, run(module("", definitions, "%q = OpBitcast %global %p; %r = OpLoad %int %q")));
        assertRefused(
                module(
                        "",
                        definitions.replace("%cell %four", "%cell %zero %one"),
                        "%r = OpConvertPtrToU %int %p"),
                "its indices lead to i32");
    }

    @Test
    void printfTakesItsStringsFromAnyMemory() throws IOException {
        String definitions =
                """
                %percent = OpConstant %char 37; %s = OpConstant %char 115; %end = OpConstant %char 0
                %text = OpTypeArray %char %three; %whole = OpTypePointer CrossWorkgroup %text
                %chars = OpTypePointer CrossWorkgroup %char; %generic = OpTypePointer Generic %char
                %letters = OpConstantComposite %text %percent %s %end
                %format = OpVariable %whole CrossWorkgroup %letters
                """;
        String code =
                "%p = OpAccessChain %chars %format %zero; %q = OpPtrCastToGeneric %generic %p; %r = OpExtInst %int %std printf %q %p";
        var printed = new StringBuilder();
        device.setPrintfOutput(printed);
        assertEquals(
                0,
                run(
                        module(
                                "OpExtension \"SPV_EXT_relaxed_printf_string_address_space\"; OpDecorate %format Constant",
                                definitions, code)));
        assertEquals("%s", printed.toString());
        assertRefused(module("", definitions, code), "'printf' on");
    }

    @Test
    void anInitializerRunsFirst() throws IOException {
        String definitions =
                """
                %cell = OpVariable %global CrossWorkgroup; %plain = OpTypeFunction %void
                %set = OpFunction %void None %plain; %start = OpLabel; OpStore %cell %seven; OpReturn; OpFunctionEnd
                """;
        assertEquals(
                7,
                run(
                        module(
                                "OpEntryPoint Kernel %set \"set\"; OpExecutionMode %set Initializer",
                                definitions, "%r = OpLoad %int %cell")));
    }

    @Test
    void aKernelMayTakeAStructAsAValue() throws IOException {
        String text =
                MODULE.replace("ANNOTATIONS", "")
                        .replace("DEFINITIONS", "")
                        .replace("%void %global", "%void %global %pair")
                        .replace("%entry = ", "%given = OpFunctionParameter %pair; %entry = ")
                        .replace("CODE", "%r = OpCompositeExtract %int %given 1");
        assembled(text);
        assertEquals(
                "arg0 = [9]",
                Invocation.quern(
                                "run",
                                folder.resolve("a.spv"),
                                "--device",
                                "debug",
                                "--global",
                                1,
                                "arg0=zeros:1",
                                "arg1={8,9}",
                                "--print",
                                "arg0")
                        .output());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    OpExtension "SPV_INTEL_function_pointers" | | | needs the extension SPV_INTEL_function_pointers
                    OpExecutionMode %k RoundingModeRTZ 32 | | | execution mode 4463 is not supported
                    | %queue = OpTypeQueue | %q = OpGetDefaultQueue %queue | device-side enqueue is not supported
                    | %wide = OpTypeInt 128 0 | %w = OpUConvert %wide %one | an integer of 128 bits is not supported
                    | %loop = OpTypeStruct %loop | %u = OpUndef %loop | nested more than 200 deep
                    | %c = OpSpecConstantOp %int IAdd %c %one | %u = OpCopyObject %int %c | nested more than 200 deep
                    | | %u = OpFunctionCall %void %k %out | is recursive
                    | | %u = OpIAdd %int %one %nothing | which is not defined
                    | | %u = OpFAdd %float %one %one | has i32 where float belongs
                    | | %v = OpUndef %int4; %u = OpDot %int %v %v | this fmul cannot take
                    | | %u = OpVectorShuffle %int %one %one | wrong number of lanes
                    | | %u = OpCompositeExtract %int %one 2 | picks no member
                    | | %u = OpExtInst %int %std sin %one | 'sin' on [i32] is not supported
                    OpDecorate %v LinkageAttributes "v" Import | %v = OpVariable %global CrossWorkgroup | %u = OpLoad %int %v | 'v' is used but never defined
                    """,
            quoteCharacter = '`')
    void aFaultIsNamed(String annotations, String definitions, String code, String phrase)
            throws IOException {
        assertRefused(
                module(
                        orEmpty(annotations),
                        orEmpty(definitions),
                        orEmpty(code) + "; %r = OpCopyObject %int %one"),
                phrase);
    }

    private static String orEmpty(String text) {
        return text == null ? "" : text;
    }

    @Test
    void whatNoKernelUsesCannotStopABuild() throws IOException {
        String unused =
                """
                %queue = OpTypeQueue; %gives = OpTypeFunction %queue
                %f = OpFunction %queue None %gives; %start = OpLabel; %q = OpGetDefaultQueue %queue; OpReturnValue %q; OpFunctionEnd
                """;
        assertEquals(
                1,
                run(
                        module(
                                "OpDecorate %f LinkageAttributes \"f\" Export",
                                unused, "%r = OpCopyObject %int %one")));
    }

    @Test
    void sharedPartsCannotMakeAHugeConstant() throws IOException {
        var data = new StringBuilder("%t0 = OpTypeStruct; %c0 = OpConstantComposite %t0\n");
        var sum =
                new StringBuilder(
                        "%cell = OpVariable %global CrossWorkgroup; %c0 = OpSpecConstantOp %long ConvertPtrToU %cell\n");
        for (int i = 0; i < 40; i++) {
            data.append(
                    "%tJ = OpTypeStruct %tI %tI; %cJ = OpConstantComposite %tJ %cI %cI\n"
                            .replace("I", "" + i)
                            .replace("J", "" + (i + 1)));
            sum.append("%c" + (i + 1) + " = OpSpecConstantOp %long IAdd %c" + i + " %c" + i + "\n");
        }
        assertRefused(
                module("", data.toString(), "%r = OpCopyObject %t40 %c40"),
                "more than 33554432 values");
        assertRefused(
                module("", sum.toString(), "%r = OpUConvert %int %c40"), "more than 1024 terms");
    }

    @Test
    void aDamagedOrOverlongModuleIsRefused() throws IOException {
        byte[] sound = module("", "", "%r = OpCopyObject %int %one").spirv();
        assertRefused(Source.decode("a.spv", new byte[] {1, 2, 3, 4}), "not a SPIR-V module");
        assertRefused(
                Source.ofSpirv("a.spv", Arrays.copyOf(sound, sound.length - 4)), "has no end");
        byte[] future = sound.clone();
        future[5] = 9;
        assertRefused(Source.ofSpirv("a.spv", future), "is SPIR-V 1.9");
        byte[] nops = Arrays.copyOf(sound, sound.length + 4_000_000);
        for (int i = sound.length + 2; i < nops.length; i += Integer.BYTES) nops[i] = 1;
        assertRefused(Source.ofSpirv("a.spv", nops), "more than 1000000 instructions");
    }
}
