// STEP, through Open CASCADE, which gives all lengths in millimetres.
#include <csignal>
#include <iostream>
#include <map>
#include <set>
#include <sstream>

#include <BRepBndLib.hxx>
#include <BRepGProp.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRep_Tool.hxx>
#include <Bnd_Box.hxx>
#include <GProp_GProps.hxx>
#include <Interface_Check.hxx>
#include <Message.hxx>
#include <Message_Messenger.hxx>
#include <OSD.hxx>
#include <Poly_Triangulation.hxx>
#include <STEPCAFControl_ExternFile.hxx>
#include <STEPCAFControl_Reader.hxx>
#include <Standard_ErrorHandler.hxx>
#include <StepData_StepModel.hxx>
#include <StepRepr_RepresentationItem.hxx>
#include <TCollection_HAsciiString.hxx>
#include <TDataStd_Name.hxx>
#include <TDocStd_Document.hxx>
#include <TopoDS.hxx>
#include <TopoDS_Face.hxx>
#include <TopoDS_Iterator.hxx>
#include <TransferBRep.hxx>
#include <Transfer_TransientProcess.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XCAFDoc_ShapeTool.hxx>
#include <XSControl_TransferReader.hxx>
#include <XSControl_WorkSession.hxx>

#include "io/meshes/cad_module.hpp"

namespace lbm {
namespace {

constexpr double millimetre = 1e-3;

/// While this lives, Open CASCADE prints nothing, and the null pointers that it follows in a damaged file
/// become exceptions.
class LibraryGuard {
 public:
  LibraryGuard() : output_(std::cout.rdbuf(nullptr)) {
    Message::DefaultMessenger()->ChangePrinters().Clear();
    for (int number = 1; number < NSIG; ++number) sigaction(number, nullptr, &actions_[number]);
    OSD::SetSignal(false);
    for (const int number : {SIGHUP, SIGINT, SIGQUIT}) sigaction(number, &actions_[number], nullptr);
    // An assembly that holds itself uses up the stack, so the handler needs one of its own.
    const stack_t spare{.ss_sp = spare_stack_.data(), .ss_size = spare_stack_.size()};
    sigaltstack(&spare, &stack_);
    struct sigaction on_fault {};
    sigaction(SIGSEGV, nullptr, &on_fault);
    on_fault.sa_flags |= SA_ONSTACK;
    sigaction(SIGSEGV, &on_fault, nullptr);
  }
  LibraryGuard(const LibraryGuard&) = delete;
  ~LibraryGuard() {
    for (const int number : {SIGFPE, SIGILL, SIGBUS, SIGSEGV, SIGSYS})
      sigaction(number, &actions_[number], nullptr);
    sigaltstack(&stack_, nullptr);
    std::cout.rdbuf(output_);
  }

 private:
  std::streambuf* output_;
  std::vector<char> spare_stack_ = std::vector<char>(1 << 20);
  stack_t stack_{};
  struct sigaction actions_[NSIG] {};
};

[[noreturn]] void refuse_entity(const StepData_StepModel& entities, int number, const std::string& cause) {
  throw InputError("its entity #" + std::to_string(entities.IdentLabel(entities.Value(number))) + " " +
                   cause);
}

/// As colours, dates and annotations do not, which many files get wrong.
bool bears_on_shape(const Standard_Transient& entity) {
  const std::string_view type = entity.DynamicType()->Name();
  if (type.starts_with("StepShape_")) {
    return entity.IsKind("StepGeom_GeometricRepresentationItem") ||
           entity.IsKind("StepShape_TopologicalRepresentationItem") || type.ends_with("ShapeRepresentation");
  }
  return type.starts_with("StepGeom_") || type.ends_with("LengthUnit") || type.ends_with("Transformation") ||
         type.ends_with("UsageOccurrence");
}

/// Open CASCADE would go on without what it cannot read.
void load(const CadFile& file, STEPControl_Reader& reader) {
  if (file.bytes.find("ISO-10303-21") == std::string_view::npos) throw InputError("it is not STEP");
  if (file.bytes.rfind("END-ISO-10303-21") == std::string_view::npos) throw InputError("it is cut short");
  std::istringstream text{std::string(file.bytes)};
  if (reader.ReadStream(file.path.c_str(), text) != IFSelect_RetDone) throw InputError("its text is damaged");
  const Handle(StepData_StepModel) entities = reader.StepModel();
  if (const Handle(Interface_Check) check = entities->GlobalCheck(); check->HasFailed())
    throw InputError(std::string("its text is damaged (") + check->CFail(1) + ")");
  for (int number = 1; number <= entities->NbEntities(); ++number) {
    if (!bears_on_shape(*entities->Value(number))) continue;
    if (const Handle(Interface_Check) check = entities->Check(number, true); check->HasFailed())
      refuse_entity(*entities, number, std::string("is damaged (") + check->CFail(1) + ")");
  }
  if (file.bytes.find("LENGTH_UNIT") == std::string_view::npos)
    throw InputError("it states no unit of length");
}

/// In metres. The parts of an assembly may have others.
double unit_of_top_assembly(STEPControl_Reader& reader) {
  const std::map<std::string, double> units{{"micrometre", 1e-6}, {"millimetre", 1e-3}, {"millimeter", 1e-3},
                                            {"centimetre", 1e-2}, {"metre", 1},         {"meter", 1},
                                            {"kilometre", 1e3},   {"inch", 0.0254},     {"foot", 0.3048}};
  NCollection_Sequence<TCollection_AsciiString> lengths, angles, solid_angles;
  reader.FileUnits(lengths, angles, solid_angles);
  if (lengths.Length() == 1) {
    lengths.ChangeFirst().LowerCase();
    if (const auto found = units.find(lengths.First().ToCString()); found != units.end())
      return found->second;
  }
  throw InputError("it has several units or a rare one, which `unit` cannot replace, so use `scale`");
}

/// Those of bodies, shells and faces, which all instances share.
using ShapeNames = std::map<const TopoDS_TShape*, std::string>;

/// Refuses a file of which a body or a face was lost.
ShapeNames find_shapes(STEPControl_Reader& reader) {
  const Handle(StepData_StepModel) entities = reader.StepModel();
  const Handle(Transfer_TransientProcess) transfer = reader.WS()->TransferReader()->TransientProcess();
  ShapeNames names;
  for (int number = 1; number <= entities->NbEntities(); ++number) {
    const auto item = Handle(StepRepr_RepresentationItem)::DownCast(entities->Value(number));
    if (item.IsNull() || !transfer->IsBound(item)) continue;
    const TopoDS_Shape shape = TransferBRep::ShapeResult(transfer, item);
    if (shape.IsNull()) {
      for (const char* type : {"StepShape_Face", "StepShape_ConnectedFaceSet", "StepShape_SolidModel"}) {
        if (item->IsKind(type)) refuse_entity(*entities, number, "makes no valid face or body");
      }
    } else if (!item->Name().IsNull() && std::string_view(item->Name()->ToCString()) != "NONE") {
      if (!item->Name()->IsEmpty()) names.emplace(shape.TShape().get(), item->Name()->ToCString());
    }
  }
  return names;
}

/// Gathers the triangles of an assembly, each with the names of all that it is part of.
class Assembly {
 public:
  Assembly(ShapeNames names, double tolerance, CadModel& model)
      : shape_names_(std::move(names)), tolerance_(tolerance), model_(model) {}

  void add(const TDF_Label& label, const TopLoc_Location& location, std::vector<std::string> names,
           int depth) {
    model_.add({}, depth);
    if (Handle(TDataStd_Name) attribute; label.FindAttribute(TDataStd_Name::GetID(), attribute)) {
      const std::string name = TCollection_AsciiString(attribute->Get()).ToCString();
      // What has no name gets one that begins so.
      if (!name.starts_with("=>") && !name.starts_with("NAUO")) names.push_back(name);
    }
    NCollection_Sequence<TDF_Label> components;
    if (TDF_Label product; XCAFDoc_ShapeTool::GetReferredShape(label, product)) {
      add(product, location * XCAFDoc_ShapeTool::GetLocation(label), names, depth + 1);
    } else if (XCAFDoc_ShapeTool::GetComponents(label, components)) {
      for (const TDF_Label& component : components) add(component, location, names, depth + 1);
    } else if (const TopoDS_Shape shape = XCAFDoc_ShapeTool::GetShape(label); !shape.IsNull()) {
      tessellate(shape);
      add_shape(shape.Moved(location), names);
    }
  }

 private:
  /// Faces share the points on their edges, which keeps a body watertight. A later instance finds it done.
  void tessellate(const TopoDS_Shape& shape) {
    if (!tessellated_.insert(shape.TShape().get()).second) return;
    Bnd_Box box;
    BRepBndLib::Add(shape, box, false);
    if (box.IsVoid()) return;
    const double diagonal = std::sqrt(box.SquareExtent());
    if (!(diagonal < 1e12))
      throw InputError("one of its faces has no bounds, or is over a million kilometres wide");
    // With a wrong `unit` or `scale`, the tolerance could ask for billions of triangles.
    const double deflection = std::max(tolerance_, 1e-5 * diagonal);
    constexpr double largest_angle = 0.5;
    constexpr bool is_relative = false;
    constexpr bool uses_threads = false;
    const BRepMesh_IncrementalMesh mesher(shape, deflection, is_relative, largest_angle, uses_threads);
  }

  void add_shape(const TopoDS_Shape& shape, std::vector<std::string> names) {
    if (const auto found = shape_names_.find(shape.TShape().get()); found != shape_names_.end())
      names.push_back(found->second);
    if (shape.ShapeType() == TopAbs_FACE) return add_face(TopoDS::Face(shape), names);
    if (shape.ShapeType() > TopAbs_FACE) return;
    for (TopoDS_Iterator inner(shape); inner.More(); inner.Next()) add_shape(inner.Value(), names);
  }

  void add_face(const TopoDS_Face& face, const std::vector<std::string>& names) {
    TopLoc_Location location;
    const Handle(Poly_Triangulation) triangles = BRep_Tool::Triangulation(face, location);
    if (triangles.IsNull()) return refuse_unless_sliver(face);
    CadPiece piece{names};
    for (int n = 1; n <= triangles->NbNodes(); ++n) {
      const gp_Pnt point = triangles->Node(n).Transformed(location.Transformation());
      piece.vertices.push_back({point.X(), point.Y(), point.Z()});
    }
    for (int n = 1; n <= triangles->NbTriangles(); ++n) {
      const Poly_Triangle& corners = triangles->Triangle(n);
      Triple<Index>& added =
          piece.faces.emplace_back(Triple<Index>{corners(1) - 1, corners(2) - 1, corners(3) - 1});
      if (face.Orientation() == TopAbs_REVERSED) std::swap(added[1], added[2]);
    }
    model_.add(std::move(piece), 0);
  }

  /// A face under a cell in size leaves a hole that is closed like any other.
  void refuse_unless_sliver(const TopoDS_Face& face) const {
    GProp_GProps properties;
    BRepGProp::SurfaceProperties(face, properties);
    if (std::sqrt(std::abs(properties.Mass())) < 100 * tolerance_) return;
    const gp_Pnt centre = properties.CentreOfMass();
    std::ostringstream cause;
    cause << "its face round (" << centre.X() << ", " << centre.Y() << ", " << centre.Z()
          << ") mm cannot be cut into triangles";
    throw InputError(cause.str());
  }

  ShapeNames shape_names_;
  double tolerance_;
  CadModel& model_;
  std::set<const TopoDS_TShape*> tessellated_;
};

void read(const CadFile& file, CadModel& model) {
  STEPCAFControl_Reader reader;
  reader.SetColorMode(false);
  reader.SetLayerMode(false);
  reader.SetPropsMode(false);
  reader.SetGDTMode(false);
  reader.SetMatMode(false);
  reader.SetViewMode(false);
  load(file, reader.ChangeReader());
  model.unit = millimetre;
  if (file.options.unit) model.unit *= *file.options.unit / unit_of_top_assembly(reader.ChangeReader());

  Handle(TDocStd_Document) document = new TDocStd_Document("BinXCAF");
  if (!reader.Transfer(document)) throw InputError("it holds no faces");
  for (const Handle(STEPCAFControl_ExternFile) & part : reader.ExternFiles()) {
    if (!part->GetTransferStatus())
      throw InputError(std::string("its part ") + part->GetName()->ToCString() +
                       " is not beside it, or is damaged");
  }
  Assembly assembly(find_shapes(reader.ChangeReader()), file.options.tolerance / model.unit, model);
  NCollection_Sequence<TDF_Label> roots;
  XCAFDoc_DocumentTool::ShapeTool(document->Main())->GetFreeShapes(roots);
  for (const TDF_Label& root : roots) assembly.add(root, {}, {}, 0);
}

}  // namespace

void lbm_read_step(const CadFile& file, CadModel& model) {
  const LibraryGuard guard;
  try {
    OCC_CATCH_SIGNALS
    read(file, model);
  } catch (const Standard_Failure&) {
    throw InputError("its geometry is damaged");
  }
}

}  // namespace lbm
