// glTF 2, through Assimp.
#include <charconv>

#include <assimp/BaseImporter.h>
#include <assimp/DefaultIOSystem.h>
#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/importerdesc.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include "io/cad/placement.hpp"
#include "io/meshes/cad_module.hpp"

namespace lbm {
namespace {

/// Buffers are named by URIs, in which %20 is a blank. Assimp only puts the folder before them.
std::string decoded(std::string path, std::size_t start) {
  for (std::size_t at = start; (at = path.find('%', at)) != std::string::npos && at + 2 < path.size(); ++at) {
    unsigned char letter = 0;
    if (std::from_chars(&path[at + 1], &path[at + 3], letter, 16).ptr == &path[at + 3])
      path.replace(at, 3, 1, static_cast<char>(letter));
  }
  return path;
}

/// Serves the file itself from memory, where it is unpacked, and the buffers that it names from disk.
class GltfFiles : public Assimp::IOSystem {
 public:
  explicit GltfFiles(const CadFile& file) : file_(file) {}

  bool Exists(const char* path) const override { return path == file_.path || disk_.Exists(path); }
  Assimp::IOStream* Open(const char* path, const char* mode) override {
    if (path != file_.path)
      return disk_.Open(decoded(path, file_.path.parent_path().string().size()).c_str(), mode);
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(file_.bytes.data()),
                                      file_.bytes.size());
  }
  void Close(Assimp::IOStream* stream) override { delete stream; }
  char getOsSeparator() const override { return '/'; }

 private:
  const CadFile& file_;
  Assimp::DefaultIOSystem disk_;
};

/// Assimp drops triangles whose corners are missing, and says so only in its log.
class LossWatch : public Assimp::LogStream {
 public:
  LossWatch() {
    Assimp::DefaultLogger::create("", Assimp::Logger::NORMAL, 0)->attachStream(this, Assimp::Logger::Warn);
  }
  ~LossWatch() override {
    Assimp::DefaultLogger::get()->detachStream(this, Assimp::Logger::Warn);
    Assimp::DefaultLogger::kill();
  }

  void write(const char* message) override {
    has_loss_ = has_loss_ || std::string_view(message).find("dropped") != std::string_view::npos;
  }
  bool has_loss() const { return has_loss_; }

 private:
  bool has_loss_ = false;
};

/// Assimp would try all its other formats on a damaged file.
void keep_only_gltf(Assimp::Importer& importer) {
  for (std::size_t i = importer.GetImporterCount(); i-- > 0;) {
    if (std::string_view(importer.GetImporterInfo(i)->mName).starts_with("glTF2")) continue;
    const std::unique_ptr<Assimp::BaseImporter> other(importer.GetImporter(i));
    importer.UnregisterLoader(other.get());
  }
}

/// Assimp passes over these, and gives wrong corners or too few instances.
void refuse_extensions(std::string_view bytes) {
  for (const std::string name : {"KHR_mesh_quantization", "EXT_meshopt_compression",
                                 "KHR_meshopt_compression", "EXT_mesh_gpu_instancing"}) {
    if (bytes.find('"' + name + '"') != std::string_view::npos)
      throw InputError("it uses the extension " + name + ", which must be switched off");
  }
}

/// Less the names that Assimp makes up, such as nodes[3] or nodes_3.
void add_name(const std::string& name, std::vector<std::string>& names) {
  const std::string stem = name.substr(0, name.find_last_not_of("[]_0123456789") + 1);
  if (name != "ROOT" && (stem == name || (stem != "nodes" && stem != "meshes"))) names.push_back(name);
}

Placement placement_of(const aiMatrix4x4& m) {
  return {{Vec3{m.a1, m.b1, m.c1}, Vec3{m.a2, m.b2, m.c2}, Vec3{m.a3, m.b3, m.c3}}, {m.a4, m.b4, m.c4}};
}

void add_node(const aiScene& scene, const aiNode& node, const Placement& outer,
              std::vector<std::string> names, int depth, CadModel& model) {
  const Placement placement = outer.after(placement_of(node.mTransformation));
  add_name(node.mName.C_Str(), names);
  model.add({}, depth);
  for (unsigned i = 0; i < node.mNumMeshes; ++i) {
    const aiMesh& mesh = *scene.mMeshes[node.mMeshes[i]];
    CadPiece piece{names};
    // Assimp splits a mesh by its materials, into name-0, name-1 and so on.
    const std::string name = mesh.mName.C_Str();
    add_name(node.mNumMeshes > 1 ? name.substr(0, name.rfind('-')) : name, piece.names);
    for (unsigned n = 0; n < mesh.mNumVertices; ++n) {
      const aiVector3D& vertex = mesh.mVertices[n];
      piece.vertices.push_back(placement.of_point({vertex.x, vertex.y, vertex.z}));
    }
    for (unsigned n = 0; n < mesh.mNumFaces; ++n) {
      const aiFace& face = mesh.mFaces[n];
      // Points and lines have no area, so nothing is lost with them.
      if (face.mNumIndices == 3)
        piece.faces.push_back({face.mIndices[0], face.mIndices[1], face.mIndices[2]});
    }
    model.add(std::move(piece), depth);
  }
  for (unsigned i = 0; i < node.mNumChildren; ++i)
    add_node(scene, *node.mChildren[i], placement, names, depth + 1, model);
}

}  // namespace

void lbm_read_gltf(const CadFile& file, CadModel& model) {
  refuse_extensions(file.bytes);
  LossWatch watch;
  Assimp::Importer importer;
  keep_only_gltf(importer);
  importer.SetIOHandler(new GltfFiles(file));
  const aiScene* scene = importer.ReadFile(file.path, aiProcess_ValidateDataStructure);
  if (scene == nullptr) {
    std::string cause = importer.GetErrorString();
    cause.erase(cause.find_last_not_of(".\n ") + 1);
    if (cause.starts_with("No suitable reader"))
      throw InputError("it is cut short or damaged, or is not glTF 2");
    throw InputError("it is cut short or damaged, or lacks a file that it needs (" + cause + ")");
  }
  if (watch.has_loss()) throw InputError("a triangle lacks a corner, or names one that is missing");
  model.unit = file.options.unit.value_or(1);
  const Placement y_up_to_z_up{{Vec3{1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, -1, 0}}};
  if (scene->mRootNode != nullptr) add_node(*scene, *scene->mRootNode, y_up_to_z_up, {}, 0, model);
}

}  // namespace lbm
