package dev.quern.vulkan;

import static org.lwjgl.vulkan.VK10.VK_SHADER_STAGE_COMPUTE_BIT;
import static org.lwjgl.vulkan.VK11.VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
import static org.lwjgl.vulkan.VK11.VK_SUBGROUP_FEATURE_BALLOT_BIT;
import static org.lwjgl.vulkan.VK11.VK_SUBGROUP_FEATURE_BASIC_BIT;
import static org.lwjgl.vulkan.VK11.VK_SUBGROUP_FEATURE_CLUSTERED_BIT;
import static org.lwjgl.vulkan.VK11.VK_SUBGROUP_FEATURE_SHUFFLE_BIT;

import dev.quern.back.vulkan.model.SubGroupLayout;
import dev.quern.back.vulkan.model.SubGroupLayout.Arithmetic;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;
import dev.quern.vulkan.driver.Adapter;
import dev.quern.vulkan.driver.SubGroupSizes;

import org.jspecify.annotations.Nullable;

import java.util.EnumSet;
import java.util.Set;

/**
 * Chooses how the device's kernels get their sub-groups.
 *
 * @param sizes those of the driver's sub-groups
 * @param usualSize the size for a kernel that requires none
 */
record SubGroups(Way way, SubGroupSizes sizes, Set<Arithmetic> arithmetic, int usualSize) {
    /** The most that is asked of the driver. */
    enum Way {
        /** Its shuffles, ballots and reductions. */
        DRIVER,
        /** Its shuffles and ballots. */
        SHUFFLES,
        /** Nothing. */
        MEMORY,
        /** What a module for an unknown host finds out for itself. */
        PORTABLE
    }

    /** Each exchange through memory reads a whole sub-group, so small is cheap. */
    private static final int EMULATED_SIZE = 8;

    static final int LEAST_SIZE = 4;

    /** The totals that the library's work-group functions have room for. */
    private static final int MAX_PER_GROUP = 512;

    private static final int NEEDED =
            VK_SUBGROUP_FEATURE_BASIC_BIT
                    | VK_SUBGROUP_FEATURE_BALLOT_BIT
                    | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;

    static SubGroups of(Adapter adapter, Settings settings, VulkanOptions target) {
        boolean isInCompute =
                (adapter.properties11().subgroupSupportedStages() & VK_SHADER_STAGE_COMPUTE_BIT)
                        != 0;
        // Only in full sub-groups does Vulkan say which lanes there are.
        boolean isUsable = isInCompute && adapter.canFillSubGroups();
        int operations = isUsable ? adapter.properties11().subgroupSupportedOperations() : 0;
        boolean takesLongs =
                adapter.features12().shaderSubgroupExtendedTypes()
                        && target.has(VulkanFeature.INT64);
        return of(
                operations,
                takesLongs,
                adapter.subGroupSizes(),
                settings.subGroups(),
                settings.lanes());
    }

    /**
     * The choice for a driver with these {@code VK_SUBGROUP_FEATURE} bits.
     *
     * @param size that for a kernel which requires none, or 0 to follow the driver
     */
    static SubGroups of(
            int operations, boolean takesLongs, SubGroupSizes sizes, Way wanted, int size) {
        boolean hasLanes = (operations & NEEDED) == NEEDED && sizes.usual() >= LEAST_SIZE;
        Way way = hasLanes ? wanted : Way.MEMORY;
        var arithmetic = EnumSet.noneOf(Arithmetic.class);
        if (way == Way.DRIVER) {
            if ((operations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT) != 0)
                arithmetic.add(Arithmetic.WHOLE);
            if ((operations & VK_SUBGROUP_FEATURE_CLUSTERED_BIT) != 0)
                arithmetic.add(Arithmetic.CLUSTERED);
            if (takesLongs) arithmetic.add(Arithmetic.LONG);
        }
        int own = Math.min(sizes.usual(), SubGroupLayout.MAX_SIZE);
        if (size == 0 || way == Way.PORTABLE) size = way == Way.MEMORY ? EMULATED_SIZE : own;
        return new SubGroups(way, sizes, arithmetic, size);
    }

    /** The size for a kernel that requires this one, or none for 0. */
    int size(int required) {
        return required != 0 ? required : usualSize;
    }

    /** What to tell the compiler of such a kernel, or null to tell it nothing. */
    @Nullable SubGroupLayout layout(int required) {
        if (way == Way.PORTABLE) return null;
        int size = size(required);
        boolean fits = way != Way.MEMORY && size <= sizes.most();
        return new SubGroupLayout(size, fits ? Math.max(size, sizes.least()) : 0, arithmetic);
    }

    /** The size to ask the driver for, or 0 if it has only one, or if its size does not matter. */
    int request(SubGroupLayout layout) {
        return sizes.canChoose() ? layout.lanes() : 0;
    }

    /** The most work-items in a group, where the device takes so many invocations. */
    int maxGroupSize(SubGroupLayout layout, int invocations) {
        long most = Math.min(invocations, MAX_PER_GROUP * layout.size());
        if (layout.isEmulated()) return (int) most;
        most = Math.min(most, (long) layout.lanes() * sizes.perGroup());
        return (int) most / layout.lanes() * layout.lanes();
    }
}
