import { Controller, Delete, Get, Post, Put, UseGuards } from '@nestjs/common';
import { AuthGuard } from '@nestjs/passport';
import { ApiKeyGuard, BearerGuard, OptionalJwtGuard, Public, Role, Roles, RolesGuard } from '@auth';

@Public()
@Controller('gallery')
export class GalleryController {
  @Get()
  @UseGuards(OptionalJwtGuard)
  list() {
    return 'handler-ran';
  }

  @Post()
  @UseGuards(AuthGuard('jwt'))
  upload() {
    return 'handler-ran';
  }

  @Post('import')
  @UseGuards(ApiKeyGuard)
  bulkImport() {
    return 'handler-ran';
  }

  @Get('favourites')
  @UseGuards(BearerGuard)
  favourites() {
    return 'handler-ran';
  }

  @Put(':imageId')
  @Roles(Role.Editor)
  @UseGuards(BearerGuard, RolesGuard)
  replace() {
    return 'handler-ran';
  }

  @Delete(':imageId')
  @Roles(Role.Admin)
  remove() {
    return 'handler-ran';
  }
}
