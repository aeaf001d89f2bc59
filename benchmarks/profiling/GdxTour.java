import com.badlogic.gdx.math.*;
import com.badlogic.gdx.utils.*;
import com.badlogic.gdx.utils.compression.Lzma;
import java.io.*;

/** Prints what LibGDX's parsers, collections, geometry and compressor make of seeded input. */
public class GdxTour {
    public static void main(String[] arguments) throws IOException {
        RandomXS128 random = new RandomXS128(1);
        for (int round = 0; round < 200; round++) {
            Array<String> words = new Array<>();
            OrderedMap<String, Integer> lengths = new OrderedMap<>();
            IntIntMap seen = new IntIntMap();
            FloatArray points = new FloatArray();
            for (int i = 0; i < 100; i++) {
                words.add(Long.toString(random.nextLong(100000), 36));
                lengths.put(words.peek(), i);
                seen.getAndIncrement(random.nextInt(40), 0, 1);
                points.add(random.nextFloat() * 100, random.nextFloat() * 100);
            }
            words.sort();
            String json = new Json().toJson(lengths);
            System.out.println(words + " " + seen + new JsonReader().parse(json).prettyPrint(JsonWriter.OutputType.json, 0));
            System.out.println(new XmlReader().parse("<a n='" + round + "'><b>" + words.first() + " &amp;</b></a>"));
            FloatArray hull = new ConvexHull().computePolygon(points, false);
            System.out.println(hull + " " + new EarClippingTriangulator().computeTriangles(hull.items, 0, hull.size - 2));
            System.out.println(new DelaunayTriangulator().computeTriangles(points, false));
            System.out.println(new Matrix4().rotate(Vector3.Y, round).translate(1, 2, 3).inv());
            if (round % 50 == 0) {
                ByteArrayOutputStream packed = new ByteArrayOutputStream();
                Lzma.compress(new ByteArrayInputStream(json.getBytes("UTF-8")), packed);
                System.out.println(Base64Coder.encode(packed.toByteArray()));
            }
            try {
                new JsonReader().parse(json.substring(0, json.length() / 2));
            } catch (SerializationException failure) {
                failure.printStackTrace(System.out);
            }
        }
    }
}
