# The module that reads STEP, glTF and 3MF, with each reader whose libraries are found. Open CASCADE's own CMake
# files would ask for those of TBB, OpenGL and X11 too.
if(LBM_LIBRARIES)
  set(only_there PATHS ${LBM_LIBRARIES} ${CMAKE_PREFIX_PATH} NO_DEFAULT_PATH)
endif()

# Each library may have several names, parted by |.
function(add_cad_reader format source header)
  find_path(LBM_${format}_HEADERS ${header} ${only_there} PATH_SUFFIXES include opencascade include/opencascade)
  set(found ${LBM_${format}_HEADERS})
  foreach(library ${ARGN})
    string(REPLACE "|" ";" names ${library})
    list(GET names 0 name)
    find_library(LBM_LIBRARY_${name} NAMES ${names} ${only_there} PATH_SUFFIXES lib lib64)
    list(APPEND found ${LBM_LIBRARY_${name}})
  endforeach()
  if(found MATCHES "LBM_[^;]*-NOTFOUND")
    message(STATUS "lbm will not read ${format} (${CMAKE_MATCH_0})")
    return()
  endif()
  if(NOT TARGET lbm_cad)
    add_library(lbm_cad MODULE)
    set_target_properties(lbm_cad PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                             INSTALL_RPATH_USE_LINK_PATH ON)
    # The work is done in the libraries, so it is compiled for a short build.
    target_compile_options(lbm_cad PRIVATE -O1)
    target_link_libraries(lbm_cad PRIVATE lbm_options)
    add_dependencies(lbm lbm_cad)
  endif()
  list(POP_FRONT found headers)
  target_sources(lbm_cad PRIVATE io/cad/${source})
  target_include_directories(lbm_cad SYSTEM PRIVATE ${headers})
  target_link_libraries(lbm_cad PRIVATE ${found})
  set(LBM_FORMATS "${LBM_FORMATS}, ${format}" PARENT_SCOPE)
endfunction()

set(LBM_FORMATS "STL, OBJ, PLY")
if(LBM_CAD)
  # Release 7.8 joined the libraries for STEP in one.
  add_cad_reader(STEP step.cpp STEPCAFControl_Reader.hxx TKXDESTEP|TKDESTEP TKSTEP|TKDESTEP TKSTEPBase|TKDESTEP
                 TKXSBase TKXCAF TKLCAF TKMesh TKTopAlgo TKBRep TKMath TKernel)
  add_cad_reader(glTF gltf.cpp assimp/Importer.hpp assimp)
  add_cad_reader(3MF three_mf.cpp pugixml.hpp pugixml zip)
endif()

include(GNUInstallDirs)
if(TARGET lbm_cad)
  # Open CASCADE is built with it, and its headers must agree.
  target_compile_definitions(lbm_cad PRIVATE OCC_CONVERT_SIGNALS)
  install(TARGETS lbm_cad LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/lbm)
endif()
file(RELATIVE_PATH module_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/lbm)
target_compile_definitions(lbm_io PRIVATE LBM_MODULE_FOLDER="${module_folder}")
target_link_libraries(lbm_io PRIVATE ${CMAKE_DL_LIBS})
