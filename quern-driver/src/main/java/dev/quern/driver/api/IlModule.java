package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.Refusal;
import dev.quern.front.spirv.SpirvImport;
import dev.quern.source.BuildException;
import dev.quern.source.Limits;
import dev.quern.source.Source;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The SPIR-V that a program was made from, with the values that its next build will use. */
final class IlModule {
    private static final String LANGUAGE = "SPIR-V";
    private static final int NEWEST_MINOR_VERSION = 4;

    private final Map<Integer, Integer> constantSizes;
    private Source source;

    private IlModule(Source source) {
        this.source = source;
        constantSizes = SpirvImport.specializationSizes(source);
    }

    /** {@code CL_DEVICE_IL_VERSION}. */
    static byte[] versionNames() {
        return Answer.text(
                minorVersions()
                        .mapToObj(minor -> LANGUAGE + "_1." + minor)
                        .collect(Collectors.joining(" ")));
    }

    /** {@code CL_DEVICE_ILS_WITH_VERSION}. */
    static byte[] versions() {
        List<Answer.Versioned> all =
                minorVersions()
                        .mapToObj(minor -> new Answer.Versioned(LANGUAGE, Answer.version(1, minor)))
                        .toList();
        return Answer.versioned(all);
    }

    private static IntStream minorVersions() {
        return IntStream.rangeClosed(0, NEWEST_MINOR_VERSION);
    }

    /** Only the module's outline is checked here. Its code is read when it is built. */
    static IlModule read(long address, long length) {
        require(
                length > 0 && length <= Limits.CHARACTERS,
                CL_INVALID_VALUE,
                "the module is empty, or longer than " + Limits.CHARACTERS + " bytes");
        try {
            return new IlModule(Source.ofSpirv("<il>", Pointers.getBytes(address, length)));
        } catch (BuildException e) {
            throw new Refusal(CL_INVALID_VALUE, String.valueOf(e.getMessage()));
        }
    }

    synchronized Source source() {
        return source;
    }

    static void setSpecializationConstant(Call call) {
        IlModule module = ClProgram.of(call.word(0)).il;
        if (module == null)
            throw new Refusal(CL_INVALID_PROGRAM, "the program was not made from SPIR-V");
        int id = call.integer(1);
        Integer size = module.constantSizes.get(id);
        if (size == null) throw Refusal.unknown(CL_INVALID_SPEC_ID, "specialization constant", id);
        require(call.word(2) == size, CL_INVALID_VALUE, "the constant has " + size + " bytes");
        byte[] bytes =
                Arrays.copyOf(Pointers.getBytes(call.pointer(3, "spec_value"), size), Long.BYTES);
        module.specialize(id, ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong());
    }

    private synchronized void specialize(int id, long bits) {
        source = source.specialized(id, bits);
    }
}
