import com.badlogic.gdx.graphics.*;
import com.badlogic.gdx.graphics.g2d.*;
import com.badlogic.gdx.graphics.g3d.*;
import com.badlogic.gdx.graphics.g3d.attributes.ColorAttribute;
import com.badlogic.gdx.graphics.g3d.environment.DirectionalLight;
import com.badlogic.gdx.graphics.g3d.utils.ModelBuilder;
import com.badlogic.gdx.graphics.glutils.*;
import com.badlogic.gdx.graphics.glutils.ShapeRenderer.ShapeType;
import com.badlogic.gdx.math.*;
import com.badlogic.gdx.utils.*;
import com.badlogic.gdx.utils.viewport.*;
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.FloatBuffer;

/** Batches, shapes, text, cameras, particles and models. */
final class DrawingScenes extends Scenes {
    private final SpriteBatch batch = new SpriteBatch();
    private final Texture texture = texture(64);
    private final TextureRegion region = new TextureRegion(texture);
    private float turn;

    DrawingScenes() throws ReflectiveOperationException {
        matrices();
        cameras();
        flushes();
        sprites();
        shapes();
        text();
        particles();
        meshes();
        models();
    }

    private void matrices() {
        Matrix4 matrix = new Matrix4(), other = new Matrix4().setToRotation(Vector3.Z, 30);
        Vector3 point = new Vector3();
        time("Matrix4.mul", () -> matrix.mul(other));
        time("Matrix4.inv", matrix::inv);
        time("Matrix4.rotate", () -> matrix.rotate(Vector3.Z, 3));
        time("Matrix4.cpy", () -> sink = matrix.cpy());
        time("Vector3.prj Vector3.set", () -> point.set(1, 2, 3).prj(other));
        float[] coordinates = new float[3];
        time("native.array", () -> Matrix4.mulVec(other.val, coordinates, 0, 1, 3));
        time("native.allocation*2", () -> BufferUtils.disposeUnsafeByteBuffer(BufferUtils.newUnsafeByteBuffer(256)));
        Polygon triangle = polygon(3, 0);
        for (int corners : new int[] {3, 4, 8, 24}) {
            Polygon polygon = polygon(corners, 0);
            time("Polygon.getTransformedVertices .vertex*" + corners, () -> {
                polygon.dirty();
                polygon.getTransformedVertices();
            });
        }
        for (int apart : new int[] {5, 100}) {
            Polygon square = polygon(4, apart);
            time("Intersector.overlapConvexPolygons", () -> Intersector.overlapConvexPolygons(triangle, square));
        }
    }

    private void cameras() {
        OrthographicCamera camera = new OrthographicCamera(640, 480);
        PerspectiveCamera perspective = new PerspectiveCamera(67, 640, 480);
        Viewport fit = new FitViewport(640, 480), screen = new ScreenViewport(), extend = new ExtendViewport(640, 480);
        Vector3 point = new Vector3();
        Vector2 flat = new Vector2();
        time("OrthographicCamera.update", camera::update);
        time("PerspectiveCamera.update", perspective::update);
        time("OrthographicCamera.setToOrtho", () -> camera.setToOrtho(false, 640, 480));
        time("OrthographicCamera.<init>", () -> sink = new OrthographicCamera(640, 480));
        time("OrthographicCamera.<init>()", () -> sink = new OrthographicCamera());
        time("Camera.unproject", () -> camera.unproject(point.set(10, 20, 0)));
        time("Camera.project", () -> camera.project(point.set(10, 20, 0)));
        for (Viewport each : new Viewport[] {fit, screen, extend}) time("Viewport.update", () -> each.update(800, 600));
        time("Viewport.apply", fit::apply);
        time("Viewport.unproject", () -> fit.unproject(flat.set(10, 20)));
        time("ScreenUtils.clear", () -> ScreenUtils.clear(0, 0, 0, 1));
        FrameBuffer buffer = new FrameBuffer(Pixmap.Format.RGBA8888, 64, 64, false);
        time("GLFrameBuffer.begin GLFrameBuffer.end", () -> {
            buffer.begin();
            buffer.end();
        });
        ShaderProgram shader = batch.getShader();
        time("ShaderProgram.setUniformf", () -> shader.setUniformf("u_time", 1));
        time("ShaderProgram.setUniformi", () -> shader.setUniformi("u_texture", 0));
        time("ShaderProgram.setUniformMatrix", () -> shader.setUniformMatrix("u_projTrans", camera.combined));
        time("GLTexture.bind", texture::bind);
    }

    private void flushes() throws ReflectiveOperationException {
        Matrix4 matrix = new Matrix4();
        time("SpriteBatch.begin SpriteBatch.end", () -> {
            batch.begin();
            batch.end();
        });
        // Saying how full the batch is times a flush apart from the draws that fill it.
        Field filled = SpriteBatch.class.getDeclaredField("idx");
        filled.setAccessible(true);
        Runnable open = () -> {
            batch.begin();
            batch.draw(texture, 0, 0);
        };
        for (int sprites : new int[] {1, 3, 10, 40, 200, 900}) {
            between(open, batch::end, "SpriteBatch.flush .sprite*" + sprites, () -> {
                try {
                    filled.setInt(batch, sprites * 20);
                } catch (IllegalAccessException impossible) {
                    throw new AssertionError(impossible);
                }
                batch.flush();
            });
        }
        time("SpriteBatch.setProjectionMatrix", () -> batch.setProjectionMatrix(matrix));
        inBatch(batch, "SpriteBatch.setTransformMatrix", () -> batch.setTransformMatrix(matrix));
        time("SpriteBatch.setColor", () -> batch.setColor(Color.RED));
        time("SpriteBatch.setColor", () -> batch.setColor(1, 1, 1, 0.5f));
        time("SpriteBatch.setBlendFunction", () -> batch.setBlendFunction(GL20.GL_ONE, (int) ++turn & 1));
        time("SpriteBatch.enableBlending SpriteBatch.disableBlending", () -> {
            batch.disableBlending();
            batch.enableBlending();
        });
        inBatch(batch, "SpriteBatch.setShader", () -> batch.setShader(((int) ++turn & 1) == 0 ? null : batch.getShader()));
    }

    private void sprites() {
        Sprite sprite = new Sprite(region), turning = new Sprite(region);
        NinePatch patch = new NinePatch(texture, 8, 8, 8, 8);
        inBatch(batch, "SpriteBatch.draw", () -> batch.draw(texture, 1, 2));
        inBatch(batch, "SpriteBatch.draw", () -> batch.draw(texture, 1, 2, 30, 40));
        inBatch(batch, "SpriteBatch.draw", () -> batch.draw(region, 1, 2));
        inBatch(batch, "SpriteBatch.draw", () -> batch.draw(region, 1, 2, 30, 40));
        String turned = "SpriteBatch.draw(TextureRegion,float,float,float,float,float,float,float,float,float)";
        String turnedPart = "SpriteBatch.draw(Texture,float,float,float,float,float,float,float,float,float,"
                + "int,int,int,int,boolean,boolean)";
        for (int angle : new int[] {0, 30}) {
            inBatch(batch, turned, () -> batch.draw(region, 1, 2, 8, 8, 16, 16, 2, 2, angle));
        }
        for (int angle : new int[] {0, 30}) {
            inBatch(batch, turnedPart, () -> batch.draw(texture, 1, 2, 8, 8, 16, 16, 2, 2, angle, 0, 0, 8, 8, true, false));
        }
        inBatch(batch, "Sprite.draw", () -> sprite.draw(batch));
        inBatch(batch, "Sprite.draw Sprite.setRotation", () -> {
            turning.setRotation(30);
            turning.draw(batch);
        });
        inBatch(batch, "NinePatch.draw", () -> patch.draw(batch, 1, 2, 100, 50));
        time("TextureRegion.setRegion", () -> region.setRegion(0, 0, 64, 64));
        for (int side : new int[] {1, 2, 8}) {
            time("TextureRegion.split .region*" + side * side, () -> sink = region.split(64 / side, 64 / side));
        }
        for (int regions : new int[] {2, 20, 200}) {
            TextureAtlas atlas = new TextureAtlas();
            for (int at = 0; at < regions; at++) atlas.addRegion("hero_walk_" + at, region);
            String name = "hero_walk_" + regions / 2;
            time("TextureAtlas.findRegion .region*" + regions, () -> atlas.findRegion(name));
        }
    }

    private void shapes() {
        ShapeRenderer shapes = new ShapeRenderer();
        Matrix4 matrix = new Matrix4();
        time("ShapeRenderer.begin ShapeRenderer.end", () -> {
            shapes.begin(ShapeType.Filled);
            shapes.end();
        });
        time("ShapeRenderer.setProjectionMatrix", () -> shapes.setProjectionMatrix(matrix));
        time("ShapeRenderer.setColor", () -> shapes.setColor(Color.RED));
        shape(shapes, "rect", () -> shapes.rect(1, 2, 30, 40));
        shape(shapes, "rectLine", () -> shapes.rectLine(1, 2, 30, 40, 2));
        shape(shapes, "line", () -> shapes.line(1, 2, 30, 40));
        shape(shapes, "triangle", () -> shapes.triangle(1, 2, 30, 40, 5, 60));
        int[] sizes = {4, 12, 40};
        for (int segments : sizes) shape(shapes, "circle .segment*" + segments, () -> shapes.circle(1, 2, 30, segments));
        for (int segments : sizes) shape(shapes, "arc .segment*" + segments, () -> shapes.arc(1, 2, 30, 0, 90, segments));
        for (int segments : sizes) shape(shapes, "ellipse .segment*" + segments, () -> shapes.ellipse(1, 2, 30, 9, segments));
        Runnable outlines = () -> shapes.begin(ShapeType.Line);
        for (int segments : sizes) {
            float[] corners = polygon(segments, 0).getVertices();
            between(outlines, shapes::end, "ShapeRenderer.polygon .segment*" + segments, () -> shapes.polygon(corners));
        }
        for (int segments : sizes) {
            float[] corners = polygon(segments + 1, 0).getVertices();
            between(outlines, shapes::end, "ShapeRenderer.polyline .segment*" + segments, () -> shapes.polyline(corners));
        }
        shape(shapes, "flush ShapeRenderer.rect", () -> {
            shapes.rect(1, 2, 30, 40);
            shapes.getRenderer().flush();
        });
    }

    private void shape(ShapeRenderer shapes, String counts, Runnable work) {
        for (ShapeType type : new ShapeType[] {ShapeType.Filled, ShapeType.Line}) {
            between(() -> shapes.begin(type), shapes::end, "ShapeRenderer." + counts, work);
        }
    }

    private void text() {
        BitmapFont font = new BitmapFont();
        for (int length : TEXT_LENGTHS) {
            String text = text(length);
            GlyphLayout layout = new GlyphLayout();
            time("GlyphLayout.setText .glyph*" + length, () -> layout.setText(font, text));
        }
        for (int length : TEXT_LENGTHS) {
            String text = text(length);
            time("GlyphLayout.<init> .glyph*" + length, () -> sink = new GlyphLayout(font, text));
        }
        time("GlyphLayout.<init>()", () -> sink = new GlyphLayout());
        for (int length : TEXT_LENGTHS) {
            String text = text(length);
            inBatch(batch, "BitmapFont.draw .glyph*" + length, () -> font.draw(batch, text, 1, 2));
        }
        for (int length : TEXT_LENGTHS) {
            GlyphLayout layout = new GlyphLayout(font, text(length));
            String counts = "BitmapFont.draw(Batch,GlyphLayout,float,float) .glyph*" + length;
            inBatch(batch, counts, () -> font.draw(batch, layout, 1, 2));
        }
        for (int length : TEXT_LENGTHS) {
            String text = text(length);
            BitmapFontCache cache = font.newFontCache();
            time("BitmapFontCache.setText .glyph*" + length, () -> cache.setText(text, 1, 2));
        }
        for (int length : TEXT_LENGTHS) {
            BitmapFontCache cache = font.newFontCache();
            cache.setText(text(length), 1, 2);
            inBatch(batch, "BitmapFontCache.draw .glyph*" + length, () -> cache.draw(batch));
        }
        BitmapFont scaled = new BitmapFont();
        time("BitmapFont.BitmapFontData.setScale", () -> scaled.getData().setScale(2));
    }

    private void particles() {
        int[] sizes = {2, 10, 50, 250};
        for (int particles : sizes) {
            ParticleEffect effect = effect(particles);
            time("g2d.ParticleEffect.update .particle*" + particles, () -> effect.update(DELTA));
        }
        for (int particles : sizes) {
            ParticleEffect effect = effect(particles);
            inBatch(batch, "g2d.ParticleEffect.draw .particle*" + particles, () -> effect.draw(batch));
        }
        for (int particles : sizes) {
            ParticleEffect effect = effect(particles);
            inBatch(batch, "g2d.ParticleEffect.draw(Batch,float) .particle*" + particles, () -> effect.draw(batch, DELTA));
        }
    }

    /** It emits faster than its particles die, so it stays full. */
    private ParticleEffect effect(int particles) {
        ParticleEmitter emitter = new ParticleEmitter();
        emitter.setMaxParticleCount(particles);
        emitter.setSprites(Array.with(new Sprite(region)));
        emitter.setContinuous(true);
        emitter.setAdditive(false);
        emitter.getDuration().setLow(3000);
        emitter.getEmission().setHigh(2 * particles);
        emitter.getLife().setHigh(1000);
        emitter.getXScale().setHigh(16);
        emitter.getTransparency().setHigh(1);
        emitter.getVelocity().setActive(true);
        emitter.getVelocity().setHigh(30, 300);
        emitter.getAngle().setActive(true);
        emitter.getAngle().setHigh(0, 360);
        ParticleEffect effect = new ParticleEffect();
        effect.getEmitters().add(emitter);
        effect.start();
        for (int frame = 0; frame < 120; frame++) effect.update(DELTA);
        return effect;
    }

    private void meshes() {
        Mesh mesh = new Mesh(false, 4000, 0, VertexAttribute.Position());
        FloatBuffer buffer = BufferUtils.newFloatBuffer(4000);
        int[] sizes = {16, 200, 4000};
        for (int floats : sizes) {
            float[] vertices = new float[floats];
            time("Mesh.setVertices .element*" + floats, () -> mesh.setVertices(vertices));
        }
        time("Buffer.clear", ((Buffer) buffer)::clear);
        for (int floats : sizes) {
            float[] vertices = new float[floats];
            time("FloatBuffer.put(float[]) Buffer.clear .element*" + floats, () -> {
                ((Buffer) buffer).clear();
                buffer.put(vertices);
            });
        }
    }

    private void models() {
        ModelBatch models = new ModelBatch();
        PerspectiveCamera camera = new PerspectiveCamera(67, 640, 480);
        Environment environment = new Environment();
        environment.add(new DirectionalLight().set(1, 1, 1, 1, 1, 1));
        long usage = VertexAttributes.Usage.Position | VertexAttributes.Usage.Normal;
        Model box = new ModelBuilder().createBox(1, 1, 1, new Material(ColorAttribute.createDiffuse(Color.RED)), usage);
        for (int boxes : new int[] {1, 3, 10, 50}) {
            Array<ModelInstance> instances = new Array<>();
            for (int at = 0; at < boxes; at++) instances.add(new ModelInstance(box, at % 7, at % 3, at));
            time("ModelBatch.end .renderable*" + boxes + " ModelBatch.begin ModelBatch.render*" + boxes, () -> {
                models.begin(camera);
                for (ModelInstance each : instances) models.render(each, environment);
                models.end();
            });
        }
    }

    private static Polygon polygon(int corners, float x) {
        float[] vertices = new float[2 * corners];
        for (int at = 0; at < corners; at++) {
            vertices[2 * at] = x + 10 * MathUtils.cosDeg(360f * at / corners);
            vertices[2 * at + 1] = 10 * MathUtils.sinDeg(360f * at / corners);
        }
        return new Polygon(vertices);
    }
}
