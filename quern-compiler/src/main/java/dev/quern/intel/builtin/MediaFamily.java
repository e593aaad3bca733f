package dev.quern.intel.builtin;

import static dev.quern.builtin.Row.collective;
import static dev.quern.builtin.Slot.INT;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.Slot.U;
import static dev.quern.builtin.Slot.VOID;
import static dev.quern.builtin.family.ImageFamily.SAMPLER;
import static dev.quern.builtin.family.ImageFamily.images;

import dev.quern.abi.Access;
import dev.quern.abi.AddressSpace;
import dev.quern.abi.ImageShape;
import dev.quern.builtin.Family;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.TypeSet;
import dev.quern.builtin.family.ImageFamily;
import dev.quern.builtin.type.ScalarType;

import java.util.List;

/** Intel's block reads and writes on images, and its video analytics, which have no bodies. */
public final class MediaFamily implements Family {
    private static final String MEDIA_BLOCK = "intel_sub_group_media_block_";
    private static final String ANALYTICS = "intel_work_group_va_";

    @Override
    public List<Row> rows(String name) {
        if (name.startsWith(BlockTransfer.PREFIX)) return block(name);
        if (name.startsWith(MEDIA_BLOCK)) return mediaBlock(name);
        if (name.startsWith(ANALYTICS)) return analytics(name.substring(ANALYTICS.length()));
        return List.of();
    }

    @Override
    public List<String> names() {
        // The other block reads and writes have their names in common with those on buffers.
        List<String> names = BlockTransfer.names(MEDIA_BLOCK);
        String operations =
                """
                erode_64x4 dilate_64x4 minmax minmaxfilter_16x4 centroid boolcentroid boolsum
                convolve_16x1 convolve_16x4 minfilter_16x1 minfilter_16x4 maxfilter_16x1
                maxfilter_16x4
                """;
        for (String operation : Family.words(operations)) names.add(ANALYTICS + operation);
        names.removeIf(name -> rows(name).isEmpty());
        return names;
    }

    private static List<Row> block(String name) {
        BlockTransfer block = BlockTransfer.named(name, BlockTransfer.PREFIX);
        if (block == null) return List.of();
        Slot corner = INT.widened(2);
        Row row = transfer(block).with("IS_MEDIA", "0").needs(block.extension());
        return List.of(block.isRead() ? row.takes(T, corner).gives(U) : row.takes(T, corner, U));
    }

    private static List<Row> mediaBlock(String name) {
        BlockTransfer block = BlockTransfer.named(name, MEDIA_BLOCK);
        if (block == null || !name.contains("_u") || block.element() == ScalarType.ULONG)
            return List.of();
        Slot corner = INT.widened(2);
        Row row = transfer(block).with("IS_MEDIA", "1").needs("cl_intel_media_block_io");
        return List.of(
                block.isRead()
                        ? row.takes(corner, INT, INT, T).gives(U)
                        : row.takes(corner, INT, INT, U, T));
    }

    private static Row transfer(BlockTransfer block) {
        Access access = block.isRead() ? Access.READ_ONLY : Access.WRITE_ONLY;
        Row row = collective(images(ImageShape.IMAGE2D, access, Access.READ_WRITE));
        return ImageFamily.shaped(row, ImageShape.IMAGE2D)
                .and(block.share())
                .definedIn("image/block.cl")
                .with("ELEMENT", block.element())
                .with("IS_READ", block.isRead());
    }

    private static List<Row> analytics(String operation) {
        Slot to = Slot.pointer(VOID).in(AddressSpace.LOCAL);
        return switch (operation) {
            case "erode_64x4", "dilate_64x4", "minmax", "minmaxfilter_16x4" ->
                    List.of(intoMemory(to, U, T, SAMPLER));
            case "centroid" -> List.of(intoMemory(to, U, INT, T, SAMPLER));
            case "boolcentroid", "boolsum" ->
                    List.of(intoMemory(to, U, INT.widened(2), T, SAMPLER));
            case "convolve_16x4" ->
                    List.of(intoMemory(to, U, T, SAMPLER), giving(ScalarType.SHORT, 4));
            case "convolve_16x1" -> List.of(giving(ScalarType.SHORT, 1));
            case "minfilter_16x1", "maxfilter_16x1" -> List.of(giving(ScalarType.UCHAR, 1));
            case "minfilter_16x4", "maxfilter_16x4" -> List.of(giving(ScalarType.UCHAR, 4));
            default -> List.of();
        };
    }

    private static Row intoMemory(Slot... parameters) {
        TypeSet origins = TypeSet.of(ScalarType.FLOAT, ScalarType.INT).widths(2);
        return analyticsRow().and(origins).takes(parameters);
    }

    private static Row giving(ScalarType scalar, int lanes) {
        return analyticsRow()
                .takes(Slot.FLOAT.widened(2), T, SAMPLER)
                .gives(Slot.type(scalar.withLanes(lanes)));
    }

    private static Row analyticsRow() {
        return collective(images(ImageShape.IMAGE2D, Access.READ_ONLY)).needs(ImageFamily.IMAGES);
    }
}
