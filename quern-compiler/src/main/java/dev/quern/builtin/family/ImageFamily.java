package dev.quern.builtin.family;

import static dev.quern.builtin.Row.pure;
import static dev.quern.builtin.Row.reads;
import static dev.quern.builtin.Row.writes;
import static dev.quern.builtin.Slot.BOOL;
import static dev.quern.builtin.Slot.FLOAT;
import static dev.quern.builtin.Slot.INT;
import static dev.quern.builtin.Slot.SIZE;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.Slot.U;
import static dev.quern.builtin.Slot.VOID;
import static dev.quern.builtin.TypeSet.ONCE;

import dev.quern.abi.Access;
import dev.quern.abi.AddressSpace;
import dev.quern.abi.ImageField;
import dev.quern.abi.ImageShape;
import dev.quern.builtin.Emitter;
import dev.quern.builtin.Family;
import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.TypeSet;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ImageType;
import dev.quern.builtin.type.OpaqueType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Image reads, writes and queries. In their rows {@code T} is the image and {@code U} the
 * coordinate.
 */
public final class ImageFamily implements Family {
    public static final String IMAGES = "__opencl_c_images";
    public static final Slot SAMPLER = Slot.type(OpaqueType.SAMPLER);

    private static final String MIPMAPS = "cl_khr_mipmap_image";

    /** The forms of a read, in the order of the numbers that read.cl gives them. */
    private enum Form {
        UNSAMPLED,
        WHOLE,
        SAMPLED,
        WITH_LEVEL,
        WITH_GRADIENTS
    }

    @Override
    public List<Row> rows(String name) {
        return switch (name) {
            case "read_imagef" -> readRows(ScalarType.FLOAT);
            case "read_imageh" -> readRows(ScalarType.HALF);
            case "read_imagei" -> readRows(ScalarType.INT);
            case "read_imageui" -> readRows(ScalarType.UINT);
            case "write_imagef" -> writeRows(ScalarType.FLOAT);
            case "write_imageh" -> writeRows(ScalarType.HALF);
            case "write_imagei" -> writeRows(ScalarType.INT);
            case "write_imageui" -> writeRows(ScalarType.UINT);
            case "get_image_width" -> List.of(query(ImageField.WIDTH));
            case "get_image_height" -> List.of(query(ImageField.HEIGHT));
            case "get_image_depth" -> List.of(query(ImageField.DEPTH));
            case "get_image_array_size" -> List.of(query(ImageField.LAYERS).gives(SIZE));
            case "get_image_channel_order" -> List.of(query(ImageField.CHANNEL_ORDER));
            case "get_image_channel_data_type" -> List.of(query(ImageField.CHANNEL_TYPE));
            case "get_image_num_mip_levels" -> List.of(query(ImageField.MIP_LEVELS).needs(MIPMAPS));
            case "get_image_dim" -> List.of(dimensions(2), dimensions(3));
            case "__image_data" ->
                    List.of(pure(anyImage()).takes(T).gives(texels()).as(Op.IMAGE_DATA).internal());
            case "__image_info" ->
                    List.of(pure(anyImage()).takes(T, INT).gives(INT).as(Op.IMAGE_INFO).internal());
            case "__sampler_bits" ->
                    List.of(pure(ONCE).takes(SAMPLER).gives(INT).as(Op.SAMPLER_BITS).internal());
            case "__fetch_float" -> List.of(fetch(ScalarType.FLOAT));
            case "__fetch_int" -> List.of(fetch(ScalarType.INT));
            case "__store_float" -> List.of(store(ScalarType.FLOAT));
            case "__store_int" -> List.of(store(ScalarType.INT));
            default -> List.of();
        };
    }

    @Override
    public List<String> names() {
        return Family.words(
                """
                read_imagef read_imageh read_imagei read_imageui write_imagef write_imageh
                write_imagei write_imageui get_image_width get_image_height get_image_depth
                get_image_array_size get_image_channel_order get_image_channel_data_type
                get_image_num_mip_levels get_image_dim __image_data __image_info __sampler_bits
                __fetch_float __fetch_int __store_float __store_int
                """);
    }

    private static List<Row> readRows(ScalarType channel) {
        var rows = new ArrayList<Row>();
        for (ImageShape shape : ImageShape.values()) {
            if (shape.isDepth() && channel != ScalarType.FLOAT) continue;
            for (Form form : Form.values()) {
                boolean mipmapped = form == Form.WITH_LEVEL || form == Form.WITH_GRADIENTS;
                if (shape == ImageShape.IMAGE1D_BUFFER && form != Form.UNSAMPLED) continue;
                // Nothing changes a read-only image during a launch.
                rows.add(read(pure(images(shape, Access.READ_ONLY)), shape, form, channel));
                if (form == Form.UNSAMPLED || mipmapped) {
                    rows.add(read(reads(images(shape, Access.READ_WRITE)), shape, form, channel));
                }
            }
        }
        return rows;
    }

    private static Row read(Row row, ImageShape shape, Form form, ScalarType channel) {
        Slot gradient = Slot.type(vector(ScalarType.FLOAT, shape.dimensions()));
        switch (form) {
            case UNSAMPLED -> row.takes(T, U);
            case WHOLE, SAMPLED -> row.takes(T, SAMPLER, U);
            case WITH_LEVEL -> row.takes(T, SAMPLER, U, FLOAT).needs(MIPMAPS);
            case WITH_GRADIENTS -> row.takes(T, SAMPLER, U, gradient, gradient).needs(MIPMAPS);
        }
        boolean whole = form == Form.UNSAMPLED || form == Form.WHOLE;
        return onTexels(row, shape, whole ? ScalarType.INT : ScalarType.FLOAT, channel)
                .gives(Slot.type(color(shape, channel)))
                .definedIn("image/read.cl")
                .with("FORM", form.ordinal());
    }

    private static List<Row> writeRows(ScalarType channel) {
        var rows = new ArrayList<Row>();
        for (ImageShape shape : ImageShape.values()) {
            if (shape.isDepth() && channel != ScalarType.FLOAT) continue;
            Slot color = Slot.type(color(shape, channel));
            rows.add(write(shape, channel).takes(T, U, color).with("WITH_LEVEL", "0"));
            if (shape == ImageShape.IMAGE1D_BUFFER) continue;
            rows.add(
                    write(shape, channel)
                            .takes(T, U, INT, color)
                            .with("WITH_LEVEL", "1")
                            .needs("cl_khr_mipmap_image_writes"));
        }
        return rows;
    }

    private static Row write(ImageShape shape, ScalarType channel) {
        Row row = writes(images(shape, Access.WRITE_ONLY, Access.READ_WRITE));
        if (shape == ImageShape.IMAGE3D) row.needs("cl_khr_3d_image_writes");
        return onTexels(row, shape, ScalarType.INT, channel)
                .definedIn("image/write.cl")
                .with("COLOR", color(shape, channel));
    }

    private static Row onTexels(Row row, ImageShape shape, ScalarType place, ScalarType channel) {
        return shaped(row, shape)
                .and(TypeSet.of(vector(place, shape.axes())))
                .with("IS_DEPTH", shape.isDepth())
                .with("FLOAT_TEXEL", channel.isFloating());
    }

    /** Gives a row the macros that image.h needs. */
    public static Row shaped(Row row, ImageShape shape) {
        return row.needs(IMAGES).with("DIMENSIONS", shape.dimensions()).with("AXES", shape.axes());
    }

    private static Row fetch(ScalarType channel) {
        return reads(ONCE)
                .takes(texels(), INT, BOOL, INT, INT)
                .gives(Slot.type(channel.withLanes(4)))
                .internal()
                .definedIn("image/fetch.cl")
                .with("FLOAT_TEXEL", channel.isFloating());
    }

    private static Row store(ScalarType channel) {
        return writes(ONCE)
                .takes(texels(), INT, INT, INT, Slot.type(channel.withLanes(4)))
                .internal()
                .definedIn("image/store.cl")
                .with("FLOAT_TEXEL", channel.isFloating());
    }

    private static Row query(ImageField field) {
        var shapes = new ArrayList<ImageShape>();
        for (ImageShape shape : ImageShape.values()) {
            if (has(shape, field)) shapes.add(shape);
        }
        return pure(images(shapes, Access.values()))
                .takes(T)
                .gives(INT)
                .needs(IMAGES)
                .emits(new Query(List.of(field)));
    }

    private static boolean has(ImageShape shape, ImageField field) {
        return switch (field) {
            case CHANNEL_ORDER, CHANNEL_TYPE, WIDTH, ROW_LENGTH -> true;
            case HEIGHT -> shape.dimensions() >= 2;
            case DEPTH -> shape.dimensions() == 3;
            case LAYERS -> shape.isArray();
            case MIP_LEVELS -> shape != ImageShape.IMAGE1D_BUFFER;
        };
    }

    private static Row dimensions(int count) {
        var shapes = new ArrayList<ImageShape>();
        for (ImageShape shape : ImageShape.values()) {
            if (shape.dimensions() == count) shapes.add(shape);
        }
        var fields = List.of(ImageField.WIDTH, ImageField.HEIGHT, ImageField.DEPTH);
        return pure(images(shapes, Access.values()))
                .takes(T)
                .gives(Slot.type(vector(ScalarType.INT, count)))
                .needs(IMAGES)
                .emits(new Query(fields.subList(0, count)));
    }

    /** Gives one field for each lane of the result, and zeros in any lanes left over. */
    private record Query(List<ImageField> fields) implements Emitter {
        @Override
        public Value emit(Builder builder, Overload overload, Value[] arguments) {
            Type type = IrTypes.of(overload.result());
            var lanes = new ArrayList<Value>();
            for (ImageField field : fields) {
                Value number = Constant.i32(field.number());
                Value fact = builder.emit(Op.IMAGE_INFO, Type.I32, arguments[0], number);
                lanes.add(builder.resize(fact, type.element(), false));
            }
            while (lanes.size() < type.lanes()) lanes.add(Constant.i32(0));
            return builder.vector(lanes);
        }
    }

    public static TypeSet images(ImageShape shape, Access... accesses) {
        return images(List.of(shape), accesses);
    }

    private static TypeSet anyImage() {
        return images(Arrays.asList(ImageShape.values()), Access.values());
    }

    private static TypeSet images(List<ImageShape> shapes, Access... accesses) {
        var types = new ArrayList<CType>();
        for (ImageShape shape : shapes) {
            for (Access access : accesses) types.add(new ImageType(shape, access));
        }
        return TypeSet.of(types.toArray(new CType[0]));
    }

    private static Slot texels() {
        return Slot.pointer(VOID).in(AddressSpace.GLOBAL);
    }

    private static CType color(ImageShape shape, ScalarType channel) {
        return channel.withLanes(shape.isDepth() ? 1 : 4);
    }

    /** Three coordinates are padded to four lanes. */
    private static CType vector(ScalarType scalar, int count) {
        return scalar.withLanes(count == 3 ? 4 : count);
    }
}
