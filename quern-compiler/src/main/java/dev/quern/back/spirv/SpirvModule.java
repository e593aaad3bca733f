package dev.quern.back.spirv;

import static org.lwjgl.util.spvc.Spv.SpvMagicNumber;
import static org.lwjgl.util.spvc.Spv.SpvOpCapability;
import static org.lwjgl.util.spvc.Spv.SpvOpConstant;
import static org.lwjgl.util.spvc.Spv.SpvOpConstantFalse;
import static org.lwjgl.util.spvc.Spv.SpvOpConstantTrue;
import static org.lwjgl.util.spvc.Spv.SpvOpDecorate;
import static org.lwjgl.util.spvc.Spv.SpvOpEntryPoint;
import static org.lwjgl.util.spvc.Spv.SpvOpExecutionMode;
import static org.lwjgl.util.spvc.Spv.SpvOpExtInstImport;
import static org.lwjgl.util.spvc.Spv.SpvOpExtension;
import static org.lwjgl.util.spvc.Spv.SpvOpMemberDecorate;
import static org.lwjgl.util.spvc.Spv.SpvOpMemoryModel;
import static org.lwjgl.util.spvc.Spv.SpvOpName;
import static org.lwjgl.util.spvc.Spv.SpvOpString;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeArray;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeBool;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeFloat;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeFunction;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeInt;
import static org.lwjgl.util.spvc.Spv.SpvOpTypePointer;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeVector;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeVoid;
import static org.lwjgl.util.spvc.Spv.SpvOpVariable;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A module being written. Its sections may be filled in any order. Asking twice for a capability,
 * extension, string, type or constant gives the same one.
 */
public final class SpirvModule {

    private final int minorVersion;
    private final int addressingModel;
    private final int memoryModel;
    private final Set<Integer> capabilities = new TreeSet<>();
    private final Set<String> extensions = new TreeSet<>();
    private final Map<String, Integer> importIds = new HashMap<>();
    private final Map<String, Integer> stringIds = new HashMap<>();

    /** Types and constants, by their words. A buffer compares by its contents. */
    private final Map<IntBuffer, Integer> interned = new HashMap<>();

    private final Section imports = new Section();
    private final Section entryPoints = new Section();
    private final Section executionModes = new Section();
    private final Section strings = new Section();
    private final Section names = new Section();
    private final Section decorations = new Section();
    private final Section globals = new Section();

    private final Section code = new Section();
    private int bound = 1;

    /** Starts a module of SPIR-V 1.{@code minorVersion}. */
    public SpirvModule(int minorVersion, int addressingModel, int memoryModel) {
        this.minorVersion = minorVersion;
        this.addressingModel = addressingModel;
        this.memoryModel = memoryModel;
    }

    /** Whether the module's version is 1.{@code minor} or later. */
    public boolean isAtLeast(int minor) {
        return minorVersion >= minor;
    }

    public int newId() {
        return bound++;
    }

    public void capability(int capability) {
        capabilities.add(capability);
    }

    public void extension(String name) {
        extensions.add(name);
    }

    /** Declares an extension, unless it is part of this version, having joined in 1.minor. */
    public void extension(String name, int coreSinceMinor) {
        if (!isAtLeast(coreSinceMinor)) extension(name);
    }

    /** The id of an extended instruction set. */
    public int instructionSet(String name) {
        return text(importIds, imports, SpvOpExtInstImport, name);
    }

    /** The id of an {@code OpString}. */
    public int string(String text) {
        return text(stringIds, strings, SpvOpString, text);
    }

    private int text(Map<String, Integer> ids, Section section, int opcode, String text) {
        Integer known = ids.get(text);
        if (known != null) return known;
        int id = newId();
        section.add(opcode, new int[] {id}, text);
        ids.put(text, id);
        return id;
    }

    public void entryPoint(int model, int function, String name, int... variables) {
        entryPoints.add(SpvOpEntryPoint, new int[] {model, function}, name, variables);
    }

    public void executionMode(int function, int mode, int... literals) {
        executionModes.add(
                SpvOpExecutionMode, Section.concat(new int[] {function, mode}, literals));
    }

    /** Gives an id a name for debuggers. */
    public void name(int id, String name) {
        names.add(SpvOpName, new int[] {id}, name);
    }

    public void decorate(int id, int decoration, int... literals) {
        decorations.add(SpvOpDecorate, Section.concat(new int[] {id, decoration}, literals));
    }

    public void decorateMember(int struct, int member, int decoration, int... literals) {
        int[] head = {struct, member, decoration};
        decorations.add(SpvOpMemberDecorate, Section.concat(head, literals));
    }

    /** The strings, where {@code OpSource} also belongs. */
    public Section strings() {
        return strings;
    }

    /** The types, constants and module-scope variables. */
    public Section globals() {
        return globals;
    }

    /** The functions, and any non-semantic instructions that follow them. */
    public Section code() {
        return code;
    }

    /** Appends an instruction with a new result to a section, and returns the result. */
    public int value(Section section, int opcode, int type, int... operands) {
        int id = newId();
        section.addValue(opcode, type, id, operands);
        return id;
    }

    /** The one type with this opcode and these operands. */
    public int type(int opcode, int... operands) {
        return interned.computeIfAbsent(
                key(opcode, 0, operands), _ -> distinctType(opcode, operands));
    }

    /** A new array or struct type, which can have decorations of its own. */
    public int distinctType(int opcode, int... operands) {
        int id = newId();
        globals.add(opcode, Section.concat(new int[] {id}, operands));
        return id;
    }

    public int voidType() {
        return type(SpvOpTypeVoid);
    }

    public int boolType() {
        return type(SpvOpTypeBool);
    }

    /** An integer type with no sign. The caller declares its capability. */
    public int intType(int bits) {
        return type(SpvOpTypeInt, bits, 0);
    }

    /** A float type. The caller declares its capability. */
    public int floatType(int bits) {
        return type(SpvOpTypeFloat, bits);
    }

    /** A vector type, or {@code element} itself for one lane. */
    public int vectorType(int element, int lanes) {
        return lanes == 1 ? element : type(SpvOpTypeVector, element, lanes);
    }

    public int arrayType(int element, int length) {
        return type(SpvOpTypeArray, element, uint(length));
    }

    public int pointerType(int storageClass, int pointee) {
        return type(SpvOpTypePointer, storageClass, pointee);
    }

    public int functionType(int result, int... parameters) {
        return type(SpvOpTypeFunction, Section.concat(new int[] {result}, parameters));
    }

    /** The one constant, or {@code OpUndef}, with this opcode, type and operands. */
    public int constant(int opcode, int type, int... operands) {
        return interned.computeIfAbsent(
                key(opcode, type, operands), _ -> value(globals, opcode, type, operands));
    }

    private static IntBuffer key(int opcode, int type, int[] operands) {
        return IntBuffer.wrap(Section.concat(operands, opcode, type));
    }

    /** A number of a type that is {@code width} bits wide, from its zero-extended bits. */
    public int scalar(int type, int width, long bits) {
        return width > Integer.SIZE
                ? constant(SpvOpConstant, type, (int) bits, (int) (bits >>> Integer.SIZE))
                : constant(SpvOpConstant, type, (int) bits);
    }

    /** A 32-bit integer with no sign. */
    public int uint(int value) {
        return constant(SpvOpConstant, intType(Integer.SIZE), value);
    }

    public int bool(boolean value) {
        return constant(value ? SpvOpConstantTrue : SpvOpConstantFalse, boolType());
    }

    /** A module-scope variable, with one initial value or none. */
    public int variable(int storageClass, int pointee, int... initializer) {
        int[] operands = Section.concat(new int[] {storageClass}, initializer);
        return value(globals, SpvOpVariable, pointerType(storageClass, pointee), operands);
    }

    /** The module as a file holds it, little-endian. */
    public byte[] bytes() {
        var all = new Section();
        for (int capability : capabilities) all.add(SpvOpCapability, capability);
        for (String extension : extensions) all.add(SpvOpExtension, new int[0], extension);
        all.addAll(imports);
        all.add(SpvOpMemoryModel, addressingModel, memoryModel);
        for (Section section :
                List.of(entryPoints, executionModes, strings, names, decorations, globals, code))
            all.addAll(section);

        int version = 1 << 16 | minorVersion << 8;
        int[] header = {SpvMagicNumber, version, 0, bound, 0};
        int[] words = Section.concat(header, all.words());
        var bytes = ByteBuffer.allocate(words.length * Integer.BYTES);
        bytes.order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().put(words);
        return bytes.array();
    }
}
