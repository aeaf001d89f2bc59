import box2dLight.PointLight;
import box2dLight.RayHandler;
import com.badlogic.ashley.core.*;
import com.badlogic.ashley.systems.IteratingSystem;
import com.badlogic.ashley.systems.SortedIteratingSystem;
import com.badlogic.gdx.graphics.Color;
import com.badlogic.gdx.graphics.OrthographicCamera;
import com.badlogic.gdx.graphics.g2d.TextureRegion;
import com.badlogic.gdx.maps.tiled.*;
import com.badlogic.gdx.maps.tiled.renderers.OrthogonalTiledMapRenderer;
import com.badlogic.gdx.maps.tiled.tiles.StaticTiledMapTile;
import com.badlogic.gdx.math.Vector2;
import com.badlogic.gdx.physics.box2d.*;
import com.badlogic.gdx.physics.box2d.BodyDef.BodyType;
import com.badlogic.gdx.utils.Array;

/** Entities, physics, lights and tiled maps. */
final class WorldScenes extends Scenes {
    private static final int[] CROWDS = {0, 2, 10, 50, 250};

    private final OrthographicCamera camera = new OrthographicCamera(4000, 4000);
    private final PolygonShape square;

    public static final class Place implements Component {}

    WorldScenes() {
        Box2D.init();
        square = new PolygonShape();
        square.setAsBox(0.5f, 0.5f);
        entities();
        bodies();
        steps();
        lights();
        maps();
    }

    private void entities() {
        Family placed = Family.all(Place.class).get();
        Engine idle = new Engine(), busy = new Engine();
        busy.addSystem(new EntitySystem() {});
        busy.addSystem(new EntitySystem() {});
        busy.addSystem(new EntitySystem() {});
        busy.addSystem(new EntitySystem() {});
        time("Engine.update", () -> idle.update(DELTA));
        time("Engine.update .system*4", () -> busy.update(DELTA));
        for (int entities : CROWDS) {
            EntitySystem system = running(entities, new IteratingSystem(placed) {
                protected void processEntity(Entity entity, float delta) {}
            });
            time("IteratingSystem.update .entity*" + entities, () -> system.update(DELTA));
        }
        for (int entities : CROWDS) {
            EntitySystem system = running(entities, new SortedIteratingSystem(placed, (first, second) -> 0) {
                protected void processEntity(Entity entity, float delta) {}
            });
            time("SortedIteratingSystem.update .entity*" + entities, () -> system.update(DELTA));
        }
        ComponentMapper<Place> places = ComponentMapper.getFor(Place.class);
        Entity entity = new Entity().add(new Place());
        Engine engine = running(20, new EntitySystem() {}).getEngine();
        engine.getEntitiesFor(placed);
        time("ComponentMapper.get", () -> sink = places.get(entity));
        time("ComponentMapper.has", () -> sink = places.has(entity));
        time("ComponentMapper.getFor", () -> sink = ComponentMapper.getFor(Place.class));
        time("Entity.getComponent", () -> sink = entity.getComponent(Place.class));
        time("Family.all Family.Builder.get", () -> sink = Family.all(Place.class).get());
        time("Engine.getEntitiesFor", () -> sink = engine.getEntitiesFor(placed));
        time("Engine.getSystem", () -> sink = engine.getSystem(EntitySystem.class));
        PooledEngine pooled = new PooledEngine();
        time("PooledEngine.createComponent", () -> sink = pooled.createComponent(Place.class));
        time("Engine.addEntity Engine.removeEntity", () -> {
            engine.addEntity(entity);
            engine.removeEntity(entity);
        });
    }

    private static EntitySystem running(int entities, EntitySystem system) {
        Engine engine = new Engine();
        engine.addSystem(system);
        for (int at = 0; at < entities; at++) engine.addEntity(new Entity().add(new Place()));
        return system;
    }

    private void bodies() {
        World world = world(0, 20, 0);
        Body body = body(world, BodyType.DynamicBody, 0, 50);
        time("native.call", body::getAngle);
        time("Body.getLinearVelocity", body::getLinearVelocity);
        time("Body.getPosition", body::getPosition);
        time("Body.getWorldCenter", body::getWorldCenter);
        time("Body.setLinearVelocity", () -> body.setLinearVelocity(1, 0));
        time("Body.applyLinearImpulse", () -> body.applyLinearImpulse(0, 0, 0, 0, true));
        time("Body.setTransform", () -> body.setTransform(0, 50, 0));
        time("Body.setActive", () -> body.setActive(true));
        BodyDef definition = new BodyDef();
        building("World.createBody", () -> world.createBody(definition), world::destroyBody);
        // Until the next step, the world keeps a list of every fixture that has come or gone.
        Runnable step = () -> world.step(0, 1, 1);
        building("Body.createFixture", () -> body.createFixture(square, 1), fixture -> {
            body.destroyFixture(fixture);
            step.run();
        });
        consuming("World.destroyBody", () -> {
            step.run();
            return body(world, BodyType.DynamicBody, 3 * world.getBodyCount(), 60);
        }, world::destroyBody);
        consuming("Body.destroyFixture", () -> {
            step.run();
            return body.createFixture(square, 1);
        }, body::destroyFixture);
        building("PolygonShape.<init>", PolygonShape::new, Shape::dispose);
        building("CircleShape.<init>", CircleShape::new, Shape::dispose);
        consuming("Shape.dispose", PolygonShape::new, Shape::dispose);
        building("World.<init>", () -> new World(new Vector2(), true));
        disposing("World.dispose", () -> new World(new Vector2(), true));
        time("World.rayCast", () -> world.rayCast((fixture, point, normal, fraction) -> fraction, -5, 5, 9, -1));
        time("World.QueryAABB", () -> world.QueryAABB(fixture -> true, 0, -1, 4, 1));
        Array<Body> found = new Array<>();
        for (int bodies : CROWDS) {
            World full = world(0, bodies, 0);
            time("World.getBodies .body*" + bodies, () -> full.getBodies(found));
        }
    }

    private void steps() {
        int[][] mixes = {{0, 0, 0}, {0, 30, 0}, {0, 300, 0}, {1, 0, 0}, {10, 0, 0}, {60, 30, 0}, {0, 1, 1}, {0, 10, 10}, {5, 100, 40}};
        for (int[] mix : mixes) {
            World world = world(mix[0], mix[1], mix[2]);
            String counts = " .awake*" + (mix[0] + mix[2]) + " .static*" + mix[1] + " .contact*" + mix[2];
            time("World.step" + counts, () -> world.step(DELTA, 6, 2));
        }
        Box2DDebugRenderer renderer = new Box2DDebugRenderer();
        for (int fixtures : CROWDS) {
            World world = world(0, fixtures, 0);
            String counts = "Box2DDebugRenderer.render .fixture*" + fixtures + (fixtures > 0 ? " ShapeRenderer.flush" : "");
            time(counts, () -> renderer.render(world, camera.combined));
        }
    }

    /** Bodies that drift, blocks, and bodies that stand on a block. None falls asleep. */
    private World world(int drifting, int blocks, int standing) {
        World world = new World(new Vector2(0, -10), false);
        for (int at = 0; at < blocks; at++) body(world, BodyType.StaticBody, 3 * at, 0);
        for (int at = 0; at < standing; at++) body(world, BodyType.DynamicBody, 3 * at, 1);
        for (int at = 0; at < drifting; at++) {
            Body body = body(world, BodyType.DynamicBody, 3 * at, 20);
            body.setGravityScale(0);
            body.setLinearVelocity(0, 1);
        }
        return world;
    }

    private Body body(World world, BodyType type, float x, float y) {
        BodyDef definition = new BodyDef();
        definition.type = type;
        definition.position.set(x, y);
        Body body = world.createBody(definition);
        body.createFixture(square, 1);
        return body;
    }

    private void lights() {
        int[][] mixes = {{1, 8}, {1, 128}, {4, 8}, {4, 64}};
        for (int[] mix : mixes) time("RayHandler.update .ray*" + mix[0] * mix[1], lit(mix[0], mix[1])::update);
        for (int lights : new int[] {1, 4, 12}) time("RayHandler.render .light*" + lights, lit(lights, 32)::render);
    }

    private RayHandler lit(int lights, int rays) {
        RayHandler handler = new RayHandler(world(0, 20, 0));
        handler.setCombinedMatrix(camera);
        for (int at = 0; at < lights; at++) new PointLight(handler, rays, Color.WHITE, 8, 4 * at, 3);
        handler.update();
        return handler;
    }

    private void maps() {
        TiledMapTile tile = new StaticTiledMapTile(new TextureRegion(texture(16)));
        int[][] mixes = {{0, 1, 1}, {1, 1, 0}, {4, 1, 0}, {1, 30, 0}, {1, 4, 1}, {1, 30, 1}, {3, 20, 4}, {2, 50, 2}};
        for (int[] mix : mixes) {
            int layers = mix[0], side = mix[1], stride = mix[2], tiles = 0;
            TiledMap map = new TiledMap();
            for (int at = 0; at < layers; at++) {
                TiledMapTileLayer layer = new TiledMapTileLayer(side, side, 16, 16);
                for (int cell = 0; stride > 0 && cell < side * side; cell += stride, tiles++) {
                    layer.setCell(cell % side, cell / side, new TiledMapTileLayer.Cell().setTile(tile));
                }
                map.getLayers().add(layer);
            }
            OrthogonalTiledMapRenderer renderer = new OrthogonalTiledMapRenderer(map);
            renderer.setView(camera);
            String counts = " .layer*" + layers + " .cell*" + layers * side * side + " .tile*" + tiles;
            flushing("BatchTiledMapRenderer.render" + counts, renderer::render);
        }
        OrthogonalTiledMapRenderer renderer = new OrthogonalTiledMapRenderer(new TiledMap());
        time("BatchTiledMapRenderer.setView", () -> renderer.setView(camera));
    }
}
