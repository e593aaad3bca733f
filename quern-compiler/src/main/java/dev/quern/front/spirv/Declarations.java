package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.Source;
import dev.quern.source.Span;
import dev.quern.spirv.Instruction;
import dev.quern.spirv.SpirvFile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A module's instructions, sorted by what they declare. Nothing is interpreted yet. */
final class Declarations {
    private static final int NEWEST_MINOR_VERSION = 6;
    private static final int MAX_INSTRUCTIONS = 1_000_000;

    final Decorations decorations = new Decorations();
    final List<Instruction> entryPoints = new ArrayList<>();
    final List<Instruction> executionModes = new ArrayList<>();
    final List<String> extensions = new ArrayList<>();

    /** The extended instructions outside functions, which are debug information. */
    final List<Instruction> extended = new ArrayList<>();

    /** Stands for the module in spans: a blank line for each instruction. */
    final Source listing;

    private final Map<Integer, Instruction> definitions = new LinkedHashMap<>();
    private final Map<Integer, List<Instruction>> bodies = new HashMap<>();
    private final Map<Integer, String> names = new HashMap<>();
    private final Map<Integer, String> strings = new LinkedHashMap<>();
    private int pointerBits;

    Declarations(Source source) {
        SpirvFile file = SpirvFile.read(source.spirv());
        requireKernels(source, file);
        List<Instruction> all = file.instructions();
        listing = Source.of(source.name(), "\n".repeat(all.size()));
        for (int i = 0; i < all.size(); i++) {
            Instruction in = all.get(i);
            sort(in);
            if (in.opcode() != SpvOpFunction) continue;
            while (all.get(i).opcode() != SpvOpFunctionEnd) {
                if (++i == all.size()) throw in.malformed("starts a function that has no end");
            }
            bodies.put(in.word(2), all.subList(in.index() + 1, i));
        }
        if (pointerBits == 0) throw new BuildException(source + " declares no memory model");
    }

    private static boolean hasCapability(SpirvFile file, int capability) {
        for (Instruction in : file.instructions()) {
            if (in.opcode() == SpvOpCapability && in.word(1) == capability) return true;
        }
        return false;
    }

    private static void requireKernels(Source source, SpirvFile file) {
        String problem = null;
        if (!hasCapability(file, SpvCapabilityKernel)) {
            problem =
                    hasCapability(file, SpvCapabilityShader)
                            ? "is a SPIR-V shader for Vulkan, and only OpenCL's kernel SPIR-V can be a source"
                            : "does not declare SPIR-V's Kernel capability";
        } else if (file.major() != 1 || file.minor() > NEWEST_MINOR_VERSION) {
            problem =
                    "is SPIR-V "
                            + file.version()
                            + ", and Quern reads 1.0 to 1."
                            + NEWEST_MINOR_VERSION;
        } else if (file.instructions().size() > MAX_INSTRUCTIONS) {
            problem = "has more than " + MAX_INSTRUCTIONS + " instructions";
        }
        if (problem != null) throw new BuildException(source + " " + problem);
    }

    private void sort(Instruction in) {
        switch (in.opcode()) {
            case SpvOpMemoryModel -> pointerBits = pointerBits(in);
            case SpvOpExtension -> extensions.add(in.string(1));
            case SpvOpExtInst -> extended.add(in);
            case SpvOpEntryPoint -> entryPoints.add(in);
            case SpvOpExecutionMode, SpvOpExecutionModeId -> executionModes.add(in);
            case SpvOpName -> names.put(in.word(1), in.string(2));
            case SpvOpString, SpvOpExtInstImport -> strings.put(in.word(1), in.string(2));
            case SpvOpDecorate, SpvOpDecorateId, SpvOpGroupDecorate -> decorations.add(in);
            case SpvOpUndef, SpvOpVariable, SpvOpFunction, SpvOpConstantPipeStorage ->
                    define(in, 2);
            case SpvOpTypePipeStorage, SpvOpTypeNamedBarrier -> define(in, 1);
            case SpvOpLabel, SpvOpFunctionEnd -> throw in.malformed("is outside any function");
            // Any other instruction is a hint, or its id is an error where it is used.
            default -> {
                if (in.opcode() >= SpvOpTypeVoid && in.opcode() <= SpvOpTypePipe) define(in, 1);
                if (in.opcode() >= SpvOpConstantTrue && in.opcode() <= SpvOpSpecConstantOp)
                    define(in, 2);
            }
        }
    }

    private int pointerBits(Instruction model) {
        if (model.word(2) != SpvMemoryModelOpenCL)
            throw unsupported(model, "a memory model other than OpenCL's");
        return switch (model.word(1)) {
            case SpvAddressingModelPhysical32 -> 32;
            case SpvAddressingModelPhysical64 -> 64;
            default -> throw unsupported(model, "addressing other than Physical32 and Physical64");
        };
    }

    private void define(Instruction in, int idAt) {
        if (definitions.put(in.word(idAt), in) != null)
            throw in.malformed("defines %" + in.word(idAt) + " again");
    }

    int pointerBits() {
        return pointerBits;
    }

    /** The types, constants, variables and functions, by id and in order. */
    Map<Integer, Instruction> definitions() {
        return definitions;
    }

    /** The definition of an id that an instruction uses. */
    Instruction definition(int id, Instruction user) {
        Instruction definition = definitions.get(id);
        if (definition != null) return definition;
        throw user.malformed("uses %" + Integer.toUnsignedString(id) + ", which is not defined");
    }

    /** What lies between an {@code OpFunction} and its end. */
    List<Instruction> body(Instruction function) {
        return Objects.requireNonNull(bodies.get(function.word(2)));
    }

    /** An id's name with only the characters of an identifier, or else {@code unnamed}. */
    String name(int id, String unnamed) {
        String name = names.getOrDefault(id, "");
        if (name.isEmpty()) return unnamed;
        var kept = new StringBuilder(Character.isDigit(name.charAt(0)) ? "_" : "");
        for (char c : name.toCharArray())
            kept.append(Character.isLetterOrDigit(c) || c == '.' ? c : '_');
        return kept.toString();
    }

    /** The strings and the names of instruction sets, by id. */
    Map<Integer, String> strings() {
        return strings;
    }

    BuildException unsupported(Instruction in, String what) {
        var span = new Span(listing, in.index(), in.index());
        return new BuildException(Diagnostic.error(span, what + " is not supported"));
    }
}
