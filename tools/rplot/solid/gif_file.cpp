// Frames are painted on all threads and written in order, so the bytes do not depend on how many there are.
#include <gif_lib.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/error.hpp"
#include "files.hpp"
#include "painter.hpp"
#include "palette.hpp"

namespace rkit {
namespace {

constexpr int kUnchanged = 255;           // The transparent index, through which the frame before shows.
constexpr std::size_t kPaletteShots = 6;  // The palette is chosen from this many, spread over the motion.
constexpr double kPainterMemory = 2e9;    // Bytes that all the threads together may use.

class GifWriter {
 public:
  GifWriter(const Shooting& shooting, const std::vector<Pixel>& palette, bool loops)
      : width_(shooting.width), delay_(static_cast<int>(std::lround(100 * shooting.delay))) {
    int error = 0;
    gif_.reset(EGifOpen(&bytes_, append, &error));
    if (!gif_) fatal("cannot make the GIF: {}", GifErrorString(error));
    std::array<GifColorType, 256> colours{};
    for (std::size_t i = 0; i < palette.size(); ++i) colours[i] = {palette[i][0], palette[i][1], palette[i][2]};
    const ColorMapObject map{.ColorCount = 256, .BitsPerPixel = 8, .SortFlag = false, .Colors = colours.data()};
    EGifSetGifVersion(gif_.get(), /*gif89=*/true);
    check(EGifPutScreenDesc(gif_.get(), width_, shooting.height, 8, 0, &map));
    if (loops) put_loop();
  }

  // Only the rows that changed are written, and in them only the pixels that did.
  void add(std::vector<std::uint8_t> frame) {
    std::vector<std::uint8_t> changes = frame;
    for (std::size_t i = 0; i < shown_.size(); ++i) {
      if (changes[i] == shown_[i]) changes[i] = kUnchanged;
    }
    shown_ = std::move(frame);
    const auto row = [&](int y) { return std::span(changes).subspan(static_cast<std::size_t>(y) * width_, width_); };
    const auto is_unchanged = [&](int y) { return std::ranges::count(row(y), kUnchanged) == width_; };
    int top = 0, end = static_cast<int>(changes.size()) / width_;
    while (end - top > 1 && is_unchanged(top)) ++top;
    while (end - top > 1 && is_unchanged(end - 1)) --end;

    const GraphicsControlBlock control{
        .DisposalMode = DISPOSE_DO_NOT, .UserInputFlag = false, .DelayTime = delay_, .TransparentColor = kUnchanged};
    std::array<GifByteType, 4> block{};
    EGifGCBToExtension(&control, block.data());
    check(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, block.size(), block.data()));
    check(EGifPutImageDesc(gif_.get(), 0, top, width_, end - top, /*GifInterlace=*/false, nullptr));
    for (int y = top; y < end; ++y) check(EGifPutLine(gif_.get(), row(y).data(), width_));
  }

  std::string finish() {
    gif_.reset();
    return std::move(bytes_);
  }

 private:
  struct Closer {
    void operator()(GifFileType* gif) const { EGifCloseFile(gif, nullptr); }
  };

  static int append(GifFileType* gif, const GifByteType* data, int size) {
    static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(data), size);
    return size;
  }

  void check(int status) const {
    if (status == GIF_ERROR) fatal("cannot make the GIF: {}", GifErrorString(gif_->Error));
  }

  void put_loop() {
    constexpr std::string_view kName = "NETSCAPE2.0";
    constexpr std::array<GifByteType, 3> kForever{1, 0, 0};
    check(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(gif_.get(), kName.size(), kName.data()));
    check(EGifPutExtensionBlock(gif_.get(), kForever.size(), kForever.data()));
    check(EGifPutExtensionTrailer(gif_.get()));
  }

  int width_, delay_;
  std::string bytes_;
  std::unique_ptr<GifFileType, Closer> gif_;
  std::vector<std::uint8_t> shown_;
};

// Lets threads take numbered jobs, and then act on their results one at a time, in order.
class Queue {
 public:
  explicit Queue(std::size_t count) : count_(count) {}

  /// Runs `work` on that many threads, and throws what any of them threw.
  void run(std::size_t threads, const std::function<void()>& work) {
    const auto guarded = [&] {
      try {
        work();
      } catch (...) {
        const std::lock_guard lock(mutex_);
        failure_ = std::current_exception();
        next_ = count_;
        turn_passed_.notify_all();
      }
    };
    std::vector<std::jthread> others;
    for (std::size_t i = 1; i < std::min(threads, count_); ++i) others.emplace_back(guarded);
    guarded();
    others.clear();
    if (failure_) std::rethrow_exception(failure_);
  }

  std::optional<std::size_t> take() {
    const std::size_t job = next_++;
    return job < count_ ? std::optional(job) : std::nullopt;
  }

  void in_turn(std::size_t job, const std::function<void()>& act) {
    std::unique_lock lock(mutex_);
    turn_passed_.wait(lock, [&] { return turn_ == job || failure_; });
    if (failure_) return;
    act();
    ++turn_;
    turn_passed_.notify_all();
  }

 private:
  std::size_t count_, turn_ = 0;
  std::atomic<std::size_t> next_ = 0;
  std::mutex mutex_;
  std::condition_variable turn_passed_;
  std::exception_ptr failure_;
};

std::size_t threads_for(const Shooting& shooting) {
  const double pixels = static_cast<double>(shooting.width) * shooting.height;
  const double each = 20 * pixels + 90 * std::min(pixels, 1e6);  // Its images, and the samples of one band.
  return static_cast<std::size_t>(std::clamp<double>(kPainterMemory / each, 1, shooting.threads));
}

std::vector<Pixel> palette_for(const Studio& studio) {
  const std::vector<Shot>& shots = studio.stage.shots;
  const std::size_t count = std::min(kPaletteShots, shots.size());
  std::vector<Pixel> pixels;
  Queue queue(count);
  queue.run(threads_for(studio.shooting), [&] {
    Painter painter(studio);
    while (const std::optional<std::size_t> job = queue.take()) {
      const Image image = painter.paint(shots[*job * (shots.size() - 1) / std::max<std::size_t>(count - 1, 1)]);
      const std::size_t stride = 1 + image.pixels.size() / 1'000'000;
      queue.in_turn(*job, [&] {
        for (std::size_t i = 0; i < image.pixels.size(); i += stride) pixels.push_back(image.pixels[i]);
      });
    }
  });
  return choose_palette(pixels, kUnchanged);
}

}  // namespace

std::string gif_file(const Stage& stage, const Shooting& shooting) {
  const Studio studio(stage, shooting);
  const std::vector<Pixel> palette = palette_for(studio);
  GifWriter writer(shooting, palette, /*loops=*/stage.shots.size() > 1);
  Queue queue(stage.shots.size());
  queue.run(threads_for(shooting), [&] {
    Painter painter(studio);
    PaletteMatcher matcher(palette);
    while (const std::optional<std::size_t> job = queue.take()) {
      std::vector<std::uint8_t> frame = matcher.indices_of(painter.paint(stage.shots[*job]));
      queue.in_turn(*job, [&] {
        writer.add(std::move(frame));
        shooting.on_progress(*job + 1);
      });
    }
  });
  return writer.finish();
}

}  // namespace rkit
