import com.badlogic.gdx.graphics.Color;
import com.badlogic.gdx.graphics.OrthographicCamera;
import com.badlogic.gdx.graphics.g2d.*;
import com.badlogic.gdx.maps.MapProperties;
import com.badlogic.gdx.maps.tiled.TiledMapTileLayer;
import com.badlogic.gdx.math.*;
import com.badlogic.gdx.scenes.scene2d.Actor;
import com.badlogic.gdx.utils.*;

/** The data of the cases that call LibGDX. None of it needs a GPU or a native library. */
abstract class GdxWorld extends World {
    static final Props[] PROPS = new Props[SIZE];

    final Props[] props = PROPS;
    final Props spare = new Props();
    final OrthographicCamera camera = new OrthographicCamera();
    final Array<Thing> array = new Array<>(THINGS), spareArray = new Array<>();
    final IntArray intArray = new IntArray(ints), spareIntArray = new IntArray();
    final FloatArray floatArray = new FloatArray(floats), spareFloatArray = new FloatArray();
    final ObjectMap<String, Thing> objectMap = new ObjectMap<>();
    final IntMap<Thing> intMap = new IntMap<>();
    final Animation<Thing> animation = new Animation<>(0.1f, THINGS);
    final MapProperties properties = new MapProperties();
    final TiledMapTileLayer layer = new TiledMapTileLayer(SIZE, 4, 16, 16);
    final TiledMapTileLayer.Cell cell = new TiledMapTileLayer.Cell();
    final Pool<Empty> pool = new Pool<Empty>() {
        protected Empty newObject() {
            return new Empty();
        }
    };

    static {
        for (int index = 0; index < SIZE; index++) {
            PROPS[index] = new Props();
        }
    }

    GdxWorld() {
        for (Thing thing : THINGS) {
            objectMap.put(thing.name, thing);
            properties.put(thing.name, thing);
            intMap.put(thing.int0, thing);
        }
    }

    static final class Props {
        final TextureRegion region = new TextureRegion();
        final GridPoint2 tile = new GridPoint2(whole(), whole());
        final Vector2 point = new Vector2(real(), real()), target = new Vector2(real(), real());
        final Vector3 place = new Vector3(real(), real(), real()), goal = new Vector3(real(), real(), real());
        final Rectangle box = new Rectangle(real(), real(), real(), real());
        final Circle circle = new Circle(real(), real(), real());
        final Color color = new Color(real() / 100, real() / 100, real() / 100, 1);
        final Matrix4 matrix = new Matrix4();
        final Sprite sprite = new Sprite();
        final Actor actor = new Actor();
    }
}
