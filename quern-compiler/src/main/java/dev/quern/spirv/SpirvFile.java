package dev.quern.spirv;

import static org.lwjgl.util.spvc.Spv.SpvMagicNumber;

import dev.quern.source.BuildException;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** A module's version and instructions. */
public record SpirvFile(int major, int minor, List<Instruction> instructions) {
    private static final int HEADER_WORDS = 5;

    /**
     * Splits a module of either byte order.
     *
     * @throws BuildException if it is not made of whole instructions
     */
    public static SpirvFile read(byte[] module) {
        int[] words = words(module);
        var instructions = new ArrayList<Instruction>();
        for (int start = HEADER_WORDS; start < words.length; ) {
            var next = new Instruction(words, start, instructions.size(), start * Integer.BYTES);
            if (next.length() == 0) throw next.malformed("has a length of 0");
            start += next.length();
            if (start > words.length) throw next.malformed("runs past the end of the module");
            instructions.add(next);
        }
        return new SpirvFile(words[1] >> 16 & 0xFF, words[1] >> 8 & 0xFF, instructions);
    }

    private static int[] words(byte[] module) {
        ByteBuffer bytes = ByteBuffer.wrap(module);
        if (module.length < Integer.BYTES || bytes.getInt(0) != SpvMagicNumber) {
            bytes.order(ByteOrder.LITTLE_ENDIAN);
        }
        if (module.length < Integer.BYTES || bytes.getInt(0) != SpvMagicNumber) {
            throw new BuildException(
                    "not a SPIR-V module: it does not start with the magic number");
        }
        if (module.length % Integer.BYTES != 0 || module.length < HEADER_WORDS * Integer.BYTES) {
            throw new BuildException(
                    "the SPIR-V module is cut short, at " + module.length + " bytes");
        }
        var words = new int[module.length / Integer.BYTES];
        bytes.asIntBuffer().get(words);
        return words;
    }

    public String version() {
        return major + "." + minor;
    }
}
