package dev.quern.back.opencl;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.Quern;
import dev.quern.abi.AddressSpace;
import dev.quern.abi.DataLayout;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.options.LanguageVersion;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.spirv.Instruction;
import dev.quern.spirv.SpirvFile;
import dev.quern.spirv.StdSet;
import dev.quern.testing.Corpus;

import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Calls each builtin that programs can name, with arguments that the optimiser cannot know. */
class EveryBuiltinTest {
    private static final Builtins BUILTINS =
            new Builtins(Features.ALL, LanguageVersion.CL3_0, false);

    @TestFactory
    Stream<DynamicTest> callsGiveValidModulesThatReadBack() {
        var overloads = new ArrayList<Overload>();
        for (String name : BUILTINS.names()) {
            boolean isVideo = name.contains("_avc_") || name.contains("_va_");
            if (!isVideo) overloads.addAll(Corpus.sample(BUILTINS.overloads(name), 3));
        }
        // SPIR-V allows a level on a write, but spirv-val does so only for Vulkan.
        overloads.removeIf(o -> o.name().startsWith("write_image") && o.parameters().size() == 4);
        assertTrue(overloads.size() > 2000);
        return overloads.stream()
                .gather(Gatherers.windowFixed(400))
                .map(some ->
                        dynamicTest(
                                "from " + some.getFirst(),
                                () -> assertReadsBack(Modules.validated(compile(some)))));
    }

    /** Reading a module and writing it again leaves each kernel's builtin as it was. */
    private static void assertReadsBack(byte[] module) {
        byte[] again =
                Quern.compile(
                                List.of(Source.ofSpirv("a.spv", module)),
                                BuildOptions.NONE,
                                IncludeResolver.none(),
                                Modules.TARGET)
                        .bytes();
        Map<String, Set<String>> found = builtinsUsed(again);
        assertAll(
                builtinsUsed(module).entrySet().stream()
                        .map(kernel ->
                                () ->
                                        assertEquals(
                                                kernel.getValue(),
                                                found.get(kernel.getKey()),
                                                kernel.getKey())));
    }

    /** By kernel, the instructions that stand for builtins, and the decorations of conversions. */
    private static Map<String, Set<String>> builtinsUsed(byte[] module) {
        var names = new HashMap<Integer, String>();
        var conversions = new HashMap<Integer, String>();
        var used = new HashMap<String, Set<String>>();
        var current = new TreeSet<String>();
        for (Instruction in : SpirvFile.read(module).instructions()) {
            int opcode = generalised(in.opcode());
            if (opcode == SpvOpName) names.put(in.word(1), in.string(2));
            if (opcode == SpvOpDecorate)
                conversions.merge(
                        in.word(1), " " + in.word(2) + ":" + in.word(3, 0), String::concat);
            if (opcode == SpvOpFunction) {
                current = new TreeSet<>();
                used.put(names.get(in.word(2)), current);
            }
            if (opcode == SpvOpExtInst) current.add(StdSet.name(in.word(4)));
            if (opcode >= SpvOpConvertFToU
                    && opcode <= SpvOpSatConvertUToS
                    && conversions.containsKey(in.word(2)))
                current.add(opcode + conversions.get(in.word(2)));
            boolean isOnImage = opcode >= SpvOpSampledImage && opcode <= SpvOpImageQuerySamples;
            if (isOnImage || opcode == SpvOpControlBarrier || opcode >= SpvOpGroupAsyncCopy)
                current.add("" + opcode);
            if (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor) current.add("" + opcode);
        }
        // A hint, which the reader drops.
        for (Set<String> builtins : used.values()) builtins.remove("prefetch");
        return used;
    }

    /** The IR has no special cases of atomic operations. */
    private static int generalised(int opcode) {
        return switch (opcode) {
            case SpvOpAtomicIIncrement -> SpvOpAtomicIAdd;
            case SpvOpAtomicIDecrement -> SpvOpAtomicISub;
            case SpvOpAtomicFlagTestAndSet -> SpvOpAtomicExchange;
            case SpvOpAtomicFlagClear -> SpvOpAtomicStore;
            case SpvOpAtomicCompareExchangeWeak -> SpvOpAtomicCompareExchange;
            default -> opcode;
        };
    }

    static byte[] compile(List<Overload> overloads) {
        var module = new Module(64);
        for (Overload overload : overloads) addKernel(module, overload);
        return Modules.BACKEND.emit(module, BuildOptions.NONE);
    }

    /** Images, samplers and pipes are the kernel's arguments. All else is in its buffer. */
    private static void addKernel(Module module, Overload overload) {
        Function builtin = overload.declareIn(module);
        var types = new ArrayList<Type>(List.of(Type.pointer(AddressSpace.GLOBAL)));
        var bytes =
                new Parameter.Pointer(
                        AddressSpace.GLOBAL, new DataLayout.Opaque(1), false, false, false);
        var parameters = new ArrayList<>(List.of(new Parameter("data", "void*", bytes)));
        for (Type type : builtin.parameterTypes()) {
            Parameter.Kind kind = kindOf(type);
            if (kind == null) continue;
            parameters.add(new Parameter("p" + types.size(), "handle", kind));
            types.add(type);
        }
        Function kernel = module.addFunction("k" + builtin.name(), Type.VOID, types);
        kernel.setKernelInfo(new KernelInfo(kernel.name(), parameters, List.of(), 0, ""));
        var b = new Builder(kernel.addBlock());
        var arguments = new ArrayList<Value>();
        int handles = 0;
        for (Type type : builtin.parameterTypes()) {
            Value at = b.ptrAdd(kernel.param(0), 128L * arguments.size());
            arguments.add(kindOf(type) != null ? kernel.param(++handles) : b.load(type, at, 128));
        }
        if (overload.name().contains("media_block")) {
            arguments.set(1, Constant.i32(4));
            arguments.set(2, Constant.i32(1));
        }
        if (overload.name().contains("_clustered_"))
            arguments.set(arguments.size() - 1, Constant.i32(4));
        Value result = b.call(builtin, arguments.toArray(new Value[0]));
        if (!result.type().isVoid()) b.store(kernel.param(0), result, 128);
        b.ret();
    }

    private static Parameter.Kind kindOf(Type type) {
        return switch (type) {
            case Type.Image image -> new Parameter.Image(image.shape(), image.access());
            case Type.Pipe pipe -> new Parameter.Pipe(pipe.access(), new DataLayout.Opaque(4));
            default -> type.equals(Type.Handle.SAMPLER) ? new Parameter.Sampler() : null;
        };
    }
}
