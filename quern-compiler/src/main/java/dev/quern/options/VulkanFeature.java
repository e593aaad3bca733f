package dev.quern.options;

/** Something that a Vulkan device may have, or that a host may ask of a module's interface. */
public enum VulkanFeature {
    /** {@code shaderInt8}. Without it, bytes are computed in 32 bits. */
    INT8,
    /** {@code shaderInt16}. Without it, shorts are computed in 32 bits. */
    INT16,
    /** {@code shaderInt64}. Without it, a long is computed in two words, and has no atomics. */
    INT64,
    FLOAT16,
    FLOAT64,
    /** 64-bit atomics on buffers and on shared memory. */
    INT64_ATOMICS,
    /** {@code storageBuffer8BitAccess}. Without it, a byte is stored by atomics on its word. */
    STORAGE_8BIT,
    /** {@code storageBuffer16BitAccess}. Without it, a short is stored by atomics on its word. */
    STORAGE_16BIT,
    /**
     * Narrow data in buffers is declared by the capabilities Int8 and Int16 alone, as clspv does.
     * clvk refuses the storage capabilities, though it turns their features on.
     */
    IMPLIED_STORAGE_CAPABILITIES,
    /**
     * Programs have the cl_arm_integer_dot_product extensions, which need nothing of the device.
     */
    ARM_DOT_PRODUCT,
    /** The upper word of a 32-bit product takes no 64-bit integer, which the device may lack. */
    NARROW_PRODUCTS,
    /** The driver gets {@code OpUMulExtended} and {@code OpSMulExtended} wrong. */
    NO_EXTENDED_PRODUCTS,
    IMAGES,
    /** {@code shaderStorageImageReadWithoutFormat}, which reading a read-write image needs. */
    READ_WITHOUT_FORMAT,
    /**
     * An image that is written is declared with four 32-bit channels, and the host must bind such
     * an image. It then needs no {@code shaderStorageImageWriteWithoutFormat}.
     */
    RGBA32_IMAGES,
    /**
     * Basic, ballot and shuffle operations. Without them, or SPIR-V 1.3, a sub-group is one item.
     */
    SUB_GROUPS,
    /**
     * The driver's sub-groups are runs of consecutive local ids. Vulkan does not promise that, but
     * HLSL cannot ask which sub-group an invocation is in.
     */
    LANES_FOLLOW_IDS,
    /** The driver's {@code Fma} rounds once. Vulkan does not promise that. */
    FUSED_FMA,
    /** {@code VK_KHR_shader_fma}, for float and double. It implies {@link #FUSED_FMA}. */
    SHADER_FMA,
    /** {@code shaderIntegerDotProduct}. Without it, such products are multiplied out. */
    INTEGER_DOT_PRODUCT,
    /** The driver's division and square root are IEEE 754's. Vulkan does not promise that. */
    EXACT_DIVISION,
    /** The driver keeps subnormal numbers, though it has no execution mode for that. */
    KEEPS_SUBNORMALS,
    /** The same, for half alone. */
    KEEPS_HALF_SUBNORMALS,
    /** The driver may flush subnormal doubles, which OpenCL forbids, so the module keeps them. */
    FLUSHES_DOUBLES,
    /**
     * For tests on lavapipe: each float instruction is made as poor as Vulkan allows. That is
     * computed with doubles and 64-bit integers.
     */
    DEGRADED_FLOATS,
    /** For tests: local ids do not follow the lanes of the driver's sub-groups. */
    PERMUTED_LANES,
    /** A sub-group runs in lockstep, and the driver takes its barrier for the work-group's. */
    NO_SUB_GROUP_BARRIERS,
    /** The driver keeps accesses in order, and takes any fence for a work-group barrier. */
    NO_MEMORY_BARRIERS,
    /** The driver loses values that outlive a loop which work-items leave at different times. */
    PIN_LOOP_RESULTS,
    /** The driver keeps a loop going for the lanes that pad a row of a work-group. */
    RETIRE_IDLE_LANES,
    /** The driver miscompiles a merge of two words under a constant mask. */
    HIDE_MERGE_MASKS,
    /** The driver misjudges a comparison of a constant with an int that was widened to a long. */
    HIDE_SIGN_EXTENSIONS,
    /** The driver's minimum and maximum compare subnormal numbers as zeros, yet give them whole. */
    FLUSH_EXTREMES,
    /** The driver turns a test of a float's bits for zero into a comparison, which flushes. */
    HIDE_ZERO_TESTS,
    /** The driver rounds twice when it converts a uint of 2^31 or more to a float. */
    SPLIT_UNSIGNED_CONVERSIONS,

    /**
     * Global and constant pointers are device addresses, passed by value. Needs 64-bit pointers.
     */
    PHYSICAL_STORAGE_BUFFERS,
    /** Ids and sizes come from push constants, so that a host can split a range into dispatches. */
    NON_UNIFORM_GROUPS,
    /**
     * A range may have an offset. It is a specialization constant, unless groups are non-uniform.
     */
    GLOBAL_OFFSET,
    /** The offset is a push constant even when groups are uniform. */
    GLOBAL_OFFSET_PUSH_CONSTANT,
    /** {@code get_work_dim} is a specialization constant. Without this it is 3. */
    WORK_DIM,
    /** A kernel's by-value arguments share one block. */
    CLUSTER_POD,
    /** Pointer arguments to constant memory are uniform buffers. */
    CONSTANT_ARGUMENTS_IN_UNIFORM_BUFFERS,
    /** Program-scope constants lie in one buffer that the host fills. */
    CONSTANTS_IN_STORAGE_BUFFER,
    /** Each kernel's arguments have a descriptor set of their own. */
    DISTINCT_DESCRIPTOR_SETS,
    /** Reflection gives each argument's type name and qualifiers. */
    ARGUMENT_INFO,
    /**
     * SPIRV-Cross will translate the module. Buffers, images and samplers are each numbered from 0
     * in a set of their own, values go in a buffer, blocks have no gaps, and no name is a keyword.
     */
    TRANSLATED,
    /** A storage buffer is seen only as words, since HLSL cannot give one register two types. */
    WORD_VIEWS,
    /** The host joins initial data that is too long for one string from several. */
    LONG_DATA,
    /** Local and private memory start as zeros, and so never show what another program left. */
    CLEAR_MEMORY
}
